#pragma once

#include "core/base/files.h"

#include <optional>

namespace rigkiln {

/// Finds the file that a rig in `folder` refers to. Files travel between machines, so after the path as written
/// this tries it with forward slashes, in any letter case, and by its last parts alone in and around `folder`.
[[nodiscard]] std::optional<Path> locateFile(const Path& folder, std::string_view reference);

} // namespace rigkiln
