#pragma once

#include "core/assets/rig/rig.h"
#include "core/base/files.h"

namespace rigkiln {

/// Reads an Inter-Quake Model of version 2, for finishRig, and turns it from Z-up to Y-up. One with only clips has
/// nodes with no names. It rejects (see core/base/reject.h) what it cannot read.
[[nodiscard]] Rig readIqm(const Path& file);

} // namespace rigkiln
