#pragma once

#include "core/export/stored_bake.h"

namespace rigkiln {

/// Which parts of a rig a bake was made of.
struct Match {
    std::unique_ptr<Deformer> deformer;
    std::vector<Take> takes;      ///< For each of the bake's clips.
    std::vector<int> rigVertices; ///< The deformer's for each of the bake's; empty if they are numbered alike.
};

/// Meshes and clips go by name, or failing that in order. Vertices go in order where that puts them in the same places,
/// and otherwise to the nearest one. Holds on to the rig.
[[nodiscard]] Result<Match> matchRig(const StoredBake& bake, const Rig& rig, const std::shared_ptr<const Cloth>& cloth);

} // namespace rigkiln
