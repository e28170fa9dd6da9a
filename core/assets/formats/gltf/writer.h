#pragma once

#include "core/assets/rig/rig.h"

namespace rigkiln {

/// The meshes, materials and textures of `rig` as a GLB, with every vertex in its place as plain floats. Textures must
/// be PNG or JPEG. Each mesh gets a node with no transform, unless `asOneMesh` makes them the primitives of one. Meshes
/// that are not rigid share a skin, whose joints stand at the origin; a vertex may have four of those. Clips are not
/// written.
[[nodiscard]] QByteArray encodeGlb(const Rig& rig, bool asOneMesh = false);

/// A rig as a GLB with its nodes, skins, morphs and clips. It must have no caches and no point skins. Textures and
/// weights are limited as above.
[[nodiscard]] QByteArray encodeAnimatedGlb(const Rig& rig);

} // namespace rigkiln
