#pragma once

#include "core/deform/deform.h"

#include <set>

namespace rigkiln {

/// The mesh that a ray meets first, of those that are not `hidden`, and the corner of that triangle which is nearest
/// to where it does. An empty spot where it meets none.
[[nodiscard]] Spot pickVertex(const Rig& rig, std::span<const PosedMesh> posed, const std::set<std::string>& hidden,
                              glm::vec3 origin, glm::vec3 direction);

/// The meshes that a spot stands for: its own, those of its material, or those that its node or any below it moves.
[[nodiscard]] std::vector<int> meshesOf(const Rig& rig, const Spot& spot);

} // namespace rigkiln
