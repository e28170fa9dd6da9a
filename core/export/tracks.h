#pragma once

#include "core/vat/accuracy.h"

#include "core/base/files.h"
#include <QByteArray>

namespace rigkiln {

/// The JSON of each clip's root motion and sockets, a value a frame, in the preset's axes and unit.
[[nodiscard]] Result<QByteArray> encodeTracks(const Rig& rig, const VatShape& shape, std::span<const Take> takes,
                                              std::span<const std::string> sockets);

/// The sockets of such a file that no longer lie where the rig has them, as "SOCKET in CLIP". `tolerance` is in our
/// unit.
[[nodiscard]] Result<std::vector<std::string>> findMovedSockets(const Path& file, const Rig& rig, const VatShape& shape,
                                                                std::span<const Take> takes, float tolerance);

/// Each clip's root motion from such a file, in our axes and unit.
[[nodiscard]] Result<std::vector<RootTrack>> readRootTracks(const Path& file, const VatShape& shape);

} // namespace rigkiln
