#pragma once

#include "core/documents/workspace/loaded_scene.h"

namespace rigkiln {

/// The height of the floor, in world units. It is the world's zero if the subject comes down to about there, at rest or
/// in its clip, and otherwise the subject's lowest point at rest.
[[nodiscard]] float findFloorLevel(const LoadedScene& loaded);

} // namespace rigkiln
