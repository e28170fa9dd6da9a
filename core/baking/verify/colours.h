#pragma once

#include "core/baking/verify/matching.h"
#include "core/playback/vat/vat.h"

namespace rigkiln {

/// Names the first clip whose colours are not those that a cache of the matched rig has, in some of its samples.
[[nodiscard]] std::optional<Finding> findWrongColours(const Vat& vat, const Match& match);

} // namespace rigkiln
