#pragma once

#include "core/assets/cloth/settings.h"
#include "core/assets/rig/rig.h"

namespace rigkiln {

/// What of a mesh is simulated, and what holds that up.
struct PinnedMesh {
    std::vector<bool> isPinned;         ///< Whether each vertex is pinned, by the rule and then the brush.
    std::vector<std::uint32_t> indices; ///< The triangles to simulate.
};

/// Applies a garment's rule for pins to a mesh, whose vertices are at `rest` in the world. A piece of it that gets no
/// pin is left out if it lies on pinned cloth, as a badge does, and then moves with that. Otherwise a rule that names a
/// side pins the piece by its own.
[[nodiscard]] Result<PinnedMesh> pinMesh(const Rig& rig, const Mesh& mesh, std::span<const glm::vec3> rest,
                                         const ClothSettings& settings);

} // namespace rigkiln
