#pragma once

#include "core/assets/cloth/settings.h"
#include "core/assets/deform/deform.h"

namespace rigkiln {

/// A capsule for each of the joints whose flesh is nearest to a garment, from the vertices that follow it most.
/// `body` lists the meshes to fit, and `rest` has every mesh at rest. A capsule that the garment lies on is sized to
/// touch its resting `particles`, less their `clearance`.
[[nodiscard]] std::vector<Collider> fitColliders(const Rig& rig, std::span<const PosedMesh> rest,
                                                 std::span<const int> body, std::span<const glm::vec3> particles,
                                                 float clearance);

} // namespace rigkiln
