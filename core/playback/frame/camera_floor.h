#pragma once

#include "core/playback/frame/camera.h"

namespace rigkiln {

/// The nearest camera whose eye and target are not under a floor at the height `floor`, so that no zoom can take the
/// eye there. A target under the floor slides along the line of sight, which leaves the picture as it is.
[[nodiscard]] Camera keptAbove(Camera camera, float floor);

} // namespace rigkiln
