#pragma once

#include "core/assets/rig/rig.h"
#include "core/base/files.h"

namespace rigkiln::fbx {

/// Reads FBX 7, binary or ASCII, for finishRig. It rejects (see core/base/reject.h) what it cannot.
[[nodiscard]] Rig read(const Path& file);

} // namespace rigkiln::fbx
