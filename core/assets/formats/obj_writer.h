#pragma once

#include "core/assets/deform/deform.h"

namespace rigkiln {

/// Posed meshes as Wavefront OBJ: an object for each, its vertices in order, with every digit of their floats.
[[nodiscard]] QByteArray encodeObj(const Rig& rig, std::span<const PosedMesh> posed);

/// Leaves out what a cache hides, and its spare vertices. Each particle becomes one vertex at its centre.
void keepShownVertices(Rig& rig, std::vector<PosedMesh>& posed);

} // namespace rigkiln
