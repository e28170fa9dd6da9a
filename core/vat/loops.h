#pragma once

#include "core/vat/deformer.h"
#include "core/vat/plan.h"

namespace rigkiln {

/// Finds each planned clip's root and seam and whether it loops, notes them in the plan's shape, and returns the takes.
[[nodiscard]] Result<std::vector<Take>> chooseTakes(const Deformer& deformer, BakePlan& plan);

/// What a player would show at the ends of the shape's loops, where that is not seamless. `size` is the rig's diagonal.
[[nodiscard]] std::vector<Finding> findLoopFaults(const VatShape& shape, std::span<const Take> takes, float size);

} // namespace rigkiln
