#pragma once

#include "core/base/files.h"
#include "core/rig/rig.h"

namespace rigkiln::fbx {

/// Reads FBX 7, binary or ASCII, for finishRig. It rejects (see core/base/reject.h) what it cannot.
[[nodiscard]] Rig read(const Path& file);

} // namespace rigkiln::fbx
