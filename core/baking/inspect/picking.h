#pragma once

#include "core/assets/deform/deform.h"

#include <set>

namespace rigkiln {

/// The mesh that a ray meets first, of those that are not `hidden`, and the corner of that triangle which is
/// nearest to the hit. The location is empty if the ray meets none.
[[nodiscard]] RigLocation pickVertex(const Rig& rig, std::span<const PosedMesh> posed,
                                     const std::set<std::string>& hidden, glm::vec3 origin, glm::vec3 direction);

/// The meshes that a location stands for: its own, those of its material, or those that its node or any node
/// below it moves.
[[nodiscard]] std::vector<int> meshesOf(const Rig& rig, const RigLocation& location);

} // namespace rigkiln
