#pragma once

#include "core/baking/compact/cache_fitter.h"
#include "core/playback/vat/vat.h"

#include <variant>

namespace rigkiln {

/// Makes compact bakes of some clips, for one budget after another. The source and the sections must outlive it.
class Compactor {
public:
    Compactor(const AnimationSource& source, std::span<const ClipSection> sections);

    /// Makes the whole bake in memory. `descriptor` has its clips and its budget, and `settings` limit its pages. It
    /// fails as a difference where floats are too coarse for the budget.
    [[nodiscard]] Result<Vat> bake(VatDescriptor descriptor, const BakeSettings& settings, const Progress& progress);

private:
    std::variant<compact::TrackFitter, compact::CacheFitter> fitter_;
};

} // namespace rigkiln
