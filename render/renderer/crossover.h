#pragma once

#include "render/device/device.h"

namespace rigkiln::gpu {

/// The length of edge, in pixels, under which this device draws a crowd's triangles faster in compute. It is measured
/// once, in a second or so, and kept in the user's cache, so that later pictures take the same paths.
[[nodiscard]] float crossoverOf(Device& device);

} // namespace rigkiln::gpu
