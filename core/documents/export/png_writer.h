#pragma once

#include "core/documents/export/frame_writer.h"

namespace rigkiln {

/// The number of # in the last run of them in a file's own name.
[[nodiscard]] int digitsIn(const Path& pattern);

/// The file's own name, with `number` in place of that run, and zeros before it to fill the run.
[[nodiscard]] std::string numberedName(const Path& pattern, int number);

/// Fails if a file that is not an unchanged picture of an earlier export to `pattern` has one of the names.
[[nodiscard]] Result<> claimNumbered(const Path& pattern, std::span<const std::string> names,
                                     const WritePolicy& policy);

/// Writes a PNG of each name beside `pattern`, all or none. A hidden file lists them, with those of earlier exports.
[[nodiscard]] OpenWriter writeNumbered(const Path& pattern, std::vector<std::string> names, WritePolicy policy);

/// Writes the one picture that it is given.
[[nodiscard]] OpenWriter writePicture(const Path& file);

} // namespace rigkiln
