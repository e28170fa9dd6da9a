#pragma once

#include "core/export/manifest.h"

namespace rigkiln {

/// Puts the preset's decoder and import settings beside a bake. All bakes in a folder share the decoder, and it is
/// the user's to change, so a file that is there stays. Returns a finding for each that differs from ours.
[[nodiscard]] Result<std::vector<Finding>> writeDecoder(const Manifest& manifest, const Path& folder);

} // namespace rigkiln
