#pragma once

#include "core/base/files.h"
#include "core/playback/vat/vat.h"

namespace rigkiln {

/// Reads a bake from its manifest, or an OpenVAT export from its NAME-remap_info.json. What seems to be wrong with it
/// is among its mesh's findings.
[[nodiscard]] Result<Vat> openVat(const Path& file);

} // namespace rigkiln
