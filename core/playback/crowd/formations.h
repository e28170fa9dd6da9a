#pragma once

#include "core/playback/crowd/layout.h"
#include "core/playback/crowd/settings.h"

namespace rigkiln {

/// Places instances in formations that face +Z, one formation after another, with `spacing` between neighbours. The
/// formations stand in a grid around the origin, and the last may be short.
[[nodiscard]] std::vector<PlacedInstance> placeInFormations(const CrowdSettings& settings, float spacing);

} // namespace rigkiln
