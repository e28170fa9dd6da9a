#pragma once

#include "core/base/files.h"
#include "core/scene/renderer.h"

namespace rigkiln::test {

/// How near the importer comes to the answers of the rig in `folder`; nothing for one that it is known to misread.
[[nodiscard]] std::optional<double> toleranceFor(const Path& folder);

/// The worst distance from a pose in the folder's expected.json, over that pose's diagonal.
[[nodiscard]] double worstPoseError(const Path& folder, Renderer& renderer);

} // namespace rigkiln::test
