#pragma once

#include "core/export/picture.h"
#include "core/vat/vat.h"

namespace rigkiln {

// In memory, a vertex's second UV is always its texel of VatShape::lookups, as a share of one frame. In the files, it
// is that too, except with bands, where v points into the whole texture, and with rigid bones, where u names the bone.

/// `mesh` with the second UVs that the files hold. `weights` are those of its texels.
[[nodiscard]] Rig withStoredLookups(Rig mesh, const VatShape& shape, std::span<const BoneWeights> weights);

/// The reverse. For rigid bones it returns the weights, and otherwise none.
std::vector<BoneWeights> adoptLookups(Rig& mesh, const VatShape& shape);

/// The table that weighted bones look up: bones in the upper half, and their weights in the lower.
[[nodiscard]] Picture weightsPicture(const VatLayout& lookups, std::span<const BoneWeights> weights);
[[nodiscard]] Result<std::vector<BoneWeights>> readWeights(const Path& file, const VatShape& shape);

} // namespace rigkiln
