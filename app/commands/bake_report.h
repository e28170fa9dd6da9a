#pragma once

#include "app/console.h"
#include "core/vat/accuracy.h"

namespace rigkiln {

/// A table of the clips, and "clip_results"; with `errors`, also "worst_error_mm" and "rms_error_mm".
void reportClips(const VatShape& shape, std::span<const ClipError> errors, Report& report);

/// "worst 1.20 mm, RMS 0.150 mm".
[[nodiscard]] std::string describeError(const ClipError& error);

[[nodiscard]] QJsonArray toJson(std::span<const Finding> findings);

} // namespace rigkiln
