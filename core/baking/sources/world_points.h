#pragma once

#include "core/baking/sources/animation_source.h"

namespace rigkiln {

/// The points of a dynamic mesh at an instant, in the world: the triangles that show, or all its particles' slots. A
/// mesh that has colours at any time has them always.
[[nodiscard]] Result<CacheSample> worldPointsOf(const Rig& rig, int mesh, const Instant& instant);

/// A mesh's particle at a radius of 1, as it stands in the world.
[[nodiscard]] Mesh unitParticleOf(const Rig& rig, const Mesh& mesh);

} // namespace rigkiln
