#pragma once

#include "core/export/manifest.h"

#include <map>

namespace rigkiln {

/// The files of a preset's decoder, by name.
[[nodiscard]] std::map<std::string, QByteArray> decoderFiles(Preset preset);

/// What a bake does about the decoder, which all bakes in a folder share and which the user may change.
struct DecoderUpdate {
    std::map<std::string, QByteArray> due; ///< The files that are missing or out of date.
    std::vector<Finding> findings;         ///< One for each file that the user has changed, and that stays.

    /// Fails if a file of the decoder's name is there that no bake for this preset wrote.
    [[nodiscard]] static Result<DecoderUpdate> plan(Preset preset, const Path& folder, const WritePolicy& policy);

    /// Writes the files that are due, and any import settings that the bake's files lack.
    [[nodiscard]] Result<> write(const Manifest& manifest, const Path& folder) const;
};

} // namespace rigkiln
