#pragma once

#include "core/playback/crowd/terrain.h"

namespace rigkiln {

/// What placing instances over a mesh needs. Lengths are in world units.
struct SurfaceRequest {
    int count = 1;
    std::uint32_t seed = 0;
    float minGap = 1; ///< The least distance between two instances, seen from above.
    float height = 1; ///< A character's height, by which its footing is judged.
    /// If set, each instance needs a circle of `walkRadius` around it that can be walked on these heights.
    const HeightField* walked = nullptr;
    float walkRadius = 0;
};

/// Spreads instances evenly over the level faces of a terrain's top, clear of edges and walls. It gives fewer than
/// were asked for if no more fit.
[[nodiscard]] std::vector<PlacedInstance> placeOverSurface(const Terrain& terrain, const SurfaceRequest& request);

} // namespace rigkiln
