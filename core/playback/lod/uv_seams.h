#pragma once

#include "core/assets/rig/mesh.h"

// A simplified triangle that crosses a seam of the UVs shows all that lies between its two sides in the texture.

namespace rigkiln {

/// Returns meshoptimizer's flag for each vertex, which keeps its simplifier from crossing the seams.
[[nodiscard]] std::vector<unsigned char> protectSeams(const Mesh& mesh);

/// Returns `full` with the simplified `indices`, and only the vertices that they use. Where a triangle crosses a seam,
/// the corners beyond it are copies that have the UVs of a corner on this side.
[[nodiscard]] Mesh withMendedSeams(const Mesh& full, std::span<const std::uint32_t> indices);

} // namespace rigkiln
