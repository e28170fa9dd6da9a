#pragma once

#include "core/assets/rig/mesh.h"

namespace rigkiln {

/// Merges vertices that are the same in every respect, influences and morph deltas included, keeping their order.
void weldVertices(Mesh& mesh);

} // namespace rigkiln
