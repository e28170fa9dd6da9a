#pragma once

#include "core/assets/rig/rig.h"
#include "core/base/files.h"

namespace rigkiln {

/// Reads a format that has no reader of our own, to be finished by finishRig. Rejects a broken file.
[[nodiscard]] Rig readWithAssimp(const Path& file);

} // namespace rigkiln
