#pragma once

#include "core/assets/deform/deform.h"
#include "core/playback/frame/frame.h"

namespace rigkiln {

/// For each vertex, one over the surface's radius there: the turn of the normal along the edges that meet at it, over
/// their length.
[[nodiscard]] std::vector<float> curvatures(const PosedMesh& posed, std::span<const std::uint32_t> indices);

/// The curvatures of each mesh at rest, in world units. A frame with no skin, which alone needs them, has none.
[[nodiscard]] std::vector<std::vector<float>> curvaturesOf(const Frame& frame);

} // namespace rigkiln
