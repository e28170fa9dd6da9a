#pragma once

#include "core/assets/deform/deform.h"
#include "core/playback/frame/frame.h"

namespace rigkiln {

/// Returns the meshes of a frame's first character, without what a cache or its bake hides, and with each particle as
/// one vertex. It does the same to `posed`, which are that character's vertices.
[[nodiscard]] Rig keepShown(const Frame& frame, std::vector<PosedMesh>& posed);

} // namespace rigkiln
