#pragma once

#include "core/assets/cloth/cloth.h"

namespace rigkiln {

/// Adds one garment to a cloth, over those that it has. `rest` has the rig's meshes at rest.
[[nodiscard]] Result<> addGarment(Cloth& cloth, const ClothSettings& settings, std::span<const PosedMesh> rest);

/// What painted pull is a share of where the garment has none of its own, in 1/s². It lets cloth sag by 25 mm.
inline constexpr float paintedPull = 400;

} // namespace rigkiln
