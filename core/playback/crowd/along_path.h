#pragma once

#include "core/playback/crowd/settings.h"
#include "core/playback/crowd/terrain.h"

namespace rigkiln {

/// What placing instances along a path needs beyond the settings. Lengths are in world units.
struct PathRequest {
    float spacing = 1;
    float clearance = 0;              ///< The distance at which two instances touch.
    float height = 1;                 ///< A character's height. One part of a path may pass that far over another.
    const Terrain* terrain = nullptr; ///< If set, the path is laid on this.

    // The members below are for a walk.
    double walkedInPeriod = 0;
    std::uint32_t stops = 0; ///< The number of stops in a period; 0 if no one stops.
};

/// Spreads instances evenly along the path of `settings`, in lanes side by side, and fewer if no more fit. Walkers get
/// closed lanes on which they never meet: on an open path they go out on the right and come back on the left. It fails
/// where the path leaves no way to do that.
[[nodiscard]] Result<CrowdLayout> placeAlongPath(const CrowdSettings& settings, const PathRequest& request);

} // namespace rigkiln
