#pragma once

#include "core/assets/formats/gltf/document.h"

namespace rigkiln::gltf {

/// Rejects a file that would pass one of a rig's limits, from the counts in its JSON alone. A small file can stand for
/// a vast rig, since many nodes, morph targets and channels may share one accessor. `meshNodes` are those to be read.
void checkLimits(Document& document, std::span<const int> meshNodes);

} // namespace rigkiln::gltf
