#pragma once

#include "core/assets/formats/gltf/document.h"
#include "core/assets/rig/rig.h"

namespace rigkiln::gltf {

/// Fills the rig's clips. `nodes` gives the rig's node for each of the file's; the meshes must have been read.
void readAnimations(Document& document, std::span<const int> nodes, Rig& rig);

} // namespace rigkiln::gltf
