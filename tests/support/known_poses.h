#pragma once

#include "core/base/files.h"
#include "core/playback/frame/renderer.h"

namespace rigkiln::test {

/// The worst distance from a pose in the folder's expected.json, over that pose's diagonal.
[[nodiscard]] double worstPoseError(const Path& folder, Renderer& renderer);

} // namespace rigkiln::test
