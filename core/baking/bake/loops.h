#pragma once

#include "core/baking/bake/plan.h"

namespace rigkiln {

/// Finds each planned clip's root and seam and whether it loops, notes them in the plan's descriptor, and
/// returns the clips' sections.
[[nodiscard]] Result<std::vector<ClipSection>> chooseSections(BakePlan& plan);

/// What a player would show at the ends of the shape's loops, where that is not seamless.
[[nodiscard]] std::vector<Finding> findLoopFaults(const VatDescriptor& descriptor, const AnimationSource& source,
                                                  std::span<const ClipSection> sections);

} // namespace rigkiln
