#pragma once

#include "core/base/files.h"
#include "core/rig/rig.h"

#include <optional>

namespace rigkiln {

/// Finds the file that a rig in `folder` refers to. Files travel between machines, so after the path as written
/// this tries it with forward slashes, in any letter case, and by its last parts alone in and around `folder`.
[[nodiscard]] std::optional<Path> locateFile(const Path& folder, std::string_view reference);

/// Finds a file in the same way, and adds it to the rig's files.
std::optional<Path> linkFile(Rig& rig, const Path& folder, std::string_view reference);

} // namespace rigkiln
