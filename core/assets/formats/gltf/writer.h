#pragma once

#include "core/assets/rig/rig.h"

namespace rigkiln {

/// The meshes, materials and textures of `rig` as a GLB: a node with no transform for each mesh, and every vertex
/// in its place as plain floats. Joints and clips are not written.
[[nodiscard]] QByteArray encodeGlb(const Rig& rig);

} // namespace rigkiln
