#pragma once

#include "core/baking/measure/error_meter.h"

namespace rigkiln {

/// The instants at which a bake's error is measured for the user. The RMS depends on them, so an estimate, the check of
/// the written files and the error view must all take the same ones, or they give different figures for one clip.
///
/// A bake at a fixed rate promises no error, and gets the quicker sampling unless its engine holds each frame: there
/// the error grows all through an interval, and halves would put the RMS a quarter too low.
[[nodiscard]] inline ErrorMeter::Sampling reportedSampling(const VatDescriptor& descriptor) {
    return descriptor.budget.isMet || descriptor.convention->holdsMatrices ? ErrorMeter::Sampling::Quarters
                                                                           : ErrorMeter::Sampling::Halves;
}

} // namespace rigkiln
