#pragma once

#include "core/assets/cloth/settings.h"
#include "core/assets/cloth/solver/garment.h"
#include "core/assets/deform/deform.h"

namespace rigkiln {

/// Capsules around the parts of a body that are nearest to a garment: one for each joint, or up to four where its part
/// is not round. `body` lists the meshes to fit, and `rest` has every mesh at rest. The capsules leave the garment room
/// as it rests, but where its pins hold it.
[[nodiscard]] std::vector<Collider> fitColliders(const Rig& rig, std::span<const PosedMesh> rest,
                                                 std::span<const int> body, const Garment& garment);

} // namespace rigkiln
