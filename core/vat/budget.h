#pragma once

#include "core/vat/baker.h"

namespace rigkiln {

/// The formats that a bake with these settings may come out in. With a budget they are those to try, most exact first.
[[nodiscard]] std::vector<VatFormat> possibleFormats(const BakeSettings& settings);

/// The baker's shape with the format, and the least whole rate for each clip, that meet its budget in the least texture
/// memory. Where none do, it fails as a difference, and names the best that can be reached.
[[nodiscard]] Result<VatShape> meetBudget(const Baker& baker, const Progress& progress);

} // namespace rigkiln
