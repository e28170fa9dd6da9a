#pragma once

#include "core/baking/compact/track_fitter.h"

namespace rigkiln::compact {

/// Adds a source's dynamic meshes to `fitted`, which holds its other meshes with a frame at every sample, or is empty
/// if it has no others. `descriptor` has the clips and the budget. Each clip must fit a texture of `side` texels a
/// side.
[[nodiscard]] Result<> addDynamicMeshes(const AnimationSource& source, std::span<const ClipSection> sections,
                                        const VatDescriptor& descriptor, int side, FittedBake& fitted,
                                        const Progress& progress);

} // namespace rigkiln::compact
