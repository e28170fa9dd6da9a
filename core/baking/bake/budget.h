#pragma once

#include "core/baking/bake/baker.h"

namespace rigkiln {

/// The formats that a bake with these settings may come out in. With a budget they are those to try, most exact first.
[[nodiscard]] std::vector<PixelFormat> possibleFormats(const BakeSettings& settings);

/// Returns the baker's descriptor with the format, and the lowest whole rate for each clip, that meet its
/// budget in the least texture memory. Where none do, it fails as a difference, and names the best that can
/// be reached.
[[nodiscard]] Result<VatDescriptor> meetBudget(const Baker& baker, const Progress& progress);

} // namespace rigkiln
