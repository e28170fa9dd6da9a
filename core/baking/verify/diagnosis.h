#pragma once

#include "core/baking/files/probes.h"
#include "core/baking/files/stored_bake.h"

namespace rigkiln {

/// Names what is likely to have been done to a bake's files; nothing for a sound one. Each guess is undone in turn, and
/// the one wins that brings back known texels: the manifest's probes, or else `known`. With neither, the one wins that
/// makes the frames look most like an animation of the mesh.
[[nodiscard]] Result<std::vector<Finding>> diagnose(const StoredBake& bake, std::span<const Probe> known = {});

/// A finding for each file that is missing, or not as the bake wrote it.
[[nodiscard]] std::vector<Finding> describeChanges(const Path& folder, std::span<const std::string> changed);

/// A finding if the manifest has keys that would make an engine play it otherwise than Rigkiln does.
[[nodiscard]] std::vector<Finding> describeWrongKeys(const Manifest& manifest);

} // namespace rigkiln
