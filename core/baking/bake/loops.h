#pragma once

#include "core/baking/bake/plan.h"

namespace rigkiln {

/// Finds each planned clip's root and seam and whether it loops, notes them in the plan's descriptor, and
/// returns the clips' sections.
[[nodiscard]] Result<std::vector<ClipSection>> chooseSections(BakePlan& plan);

/// What a player would show at the ends of the loops, where that is not seamless, and what the source's simulation got
/// wrong.
[[nodiscard]] std::vector<Finding> findClipFaults(const VatDescriptor& descriptor, const AnimationSource& source,
                                                  std::span<const ClipSection> sections);

} // namespace rigkiln
