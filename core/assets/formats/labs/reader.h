#pragma once

#include "core/assets/rig/rig.h"
#include "core/base/files.h"

namespace rigkiln::labs {

/// Reads an export of SideFX Labs VAT 3 by its NAME_data.json, as a cache with a sample for each frame. What checks.h
/// finds is among the rig's findings.
[[nodiscard]] Result<Rig> importExport(const Path& dataFile);

} // namespace rigkiln::labs
