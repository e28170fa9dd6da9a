#pragma once

#include "core/assets/rig/mesh.h"

namespace rigkiln {

/// Splits each triangle into four at the middles of its edges. The vertices keep their numbers, and each new one has
/// the mean of all that its edge's ends have: skin weights and morphs too.
[[nodiscard]] Mesh subdivided(Mesh mesh);

} // namespace rigkiln
