#pragma once

#include "core/vat/accuracy.h"
#include "core/vat/plan.h"

namespace rigkiln {

/// What a bake would come to, measured without writing it.
struct Forecast {
    VatShape shape;
    std::vector<ClipError> errors; ///< For each clip.
    std::vector<Finding> findings;
};

[[nodiscard]] Result<Forecast> forecastBake(const Rig& rig, const BakeSettings& settings,
                                            const std::shared_ptr<const Cloth>& cloth, const Progress& progress = {});

/// `settings` in another mode, with the nearest format that it has.
[[nodiscard]] BakeSettings inMode(BakeSettings settings, VatMode mode);

/// One clip of a bake in memory, held against the rig that it was made of with `settings`.
[[nodiscard]] Result<ClipError> measureClip(const Vat& vat, int clip, const Rig& rig, const BakeSettings& settings,
                                            const std::shared_ptr<const Cloth>& cloth);

} // namespace rigkiln
