#pragma once

#include "core/baking/verify/matching.h"

namespace rigkiln {

/// What the rig has that a bake lacks, though every baked frame may be right.
struct Gaps {
    std::vector<Finding> stale;       ///< The bake was meant to hold these, so the rig has changed since.
    std::vector<std::string> leftOut; ///< These were left out on purpose, or the bake does not say; as `clip "run"`.
};

/// Holds the bake's clips, meshes, triangles, UVs and sockets against the rig's.
[[nodiscard]] Gaps findGaps(const StoredBake& bake, const Rig& rig, const Match& match);

} // namespace rigkiln
