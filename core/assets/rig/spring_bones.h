#pragma once

#include "core/assets/rig/rig.h"
#include "core/base/progress.h"

namespace rigkiln {

/// Simulates the rig's spring bones over each of its clips, and gives those their rotations as keys. In a clip that
/// ends as it starts, they do too. It fails only if it is cancelled.
[[nodiscard]] Result<> swingSpringBones(Rig& rig, const Progress& progress = {});

} // namespace rigkiln
