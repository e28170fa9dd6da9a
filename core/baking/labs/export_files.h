#pragma once

#include "core/baking/labs/texels.h"
#include "core/base/files.h"
#include "core/playback/vat/settings.h"

namespace rigkiln::labs {

/// Writes the description, the mesh and the textures of one clip into `folder`, with names that start with `name`. It
/// returns the bytes that the textures take on a device.
[[nodiscard]] Result<std::int64_t> writeExportFiles(Texels texels, const ExportedFrames& frames,
                                                    const BakeSettings& settings, const Path& folder,
                                                    const std::string& name);

} // namespace rigkiln::labs
