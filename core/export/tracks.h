#pragma once

#include "core/vat/accuracy.h"

#include "core/base/files.h"
#include <QByteArray>

namespace rigkiln {

/// The JSON of each clip's root motion and sockets, a value a frame, in the preset's axes and unit.
[[nodiscard]] Result<QByteArray> encodeTracks(const Rig& rig, const VatShape& shape, std::span<const Take> takes,
                                              std::span<const std::string> sockets);

/// Each clip's root motion from such a file, in our axes and unit.
[[nodiscard]] Result<std::vector<RootTrack>> readRootTracks(const Path& file, const VatShape& shape);

} // namespace rigkiln
