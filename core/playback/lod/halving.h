#pragma once

#include "core/playback/lod/simplifier.h"

namespace rigkiln {

/// Up to `count` ever coarser levels of `meshes`, each with at most half the triangles of the last.
[[nodiscard]] std::vector<MeshTriangles> halvedLevels(std::span<const Mesh> meshes, const PlayedPositions& played,
                                                      int count);

} // namespace rigkiln
