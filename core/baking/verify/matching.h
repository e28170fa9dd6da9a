#pragma once

#include "core/baking/files/stored_bake.h"
#include "core/baking/sources/registry.h"

namespace rigkiln {

/// Which parts of a rig a bake was made of.
struct Match {
    std::shared_ptr<const AnimationSource> source;
    std::vector<int> meshes;           ///< The rig's meshes that the source has, in order.
    std::vector<ClipSection> sections; ///< The section of the rig's clips that each baked clip plays.
    std::vector<int> rigVertices;      ///< The deformer's vertex for each baked one; empty if numbered alike.
};

/// Meshes and clips go by name, or failing that in order. Vertices go in order where that puts them in the same places,
/// and otherwise to the nearest one. Holds on to the rig.
[[nodiscard]] Result<Match> matchRig(const StoredBake& bake, const BakeInput& input);

} // namespace rigkiln
