#pragma once

#include "core/assets/formats/gltf/document.h"

namespace rigkiln::gltf {

/// Reads the spring bones of VRMC_springBone, or else of VRM 0's secondary animation. `nodes` gives the rig's node for
/// each of the file's.
void readSpringBones(Document& document, std::span<const int> nodes, Rig& rig);

} // namespace rigkiln::gltf
