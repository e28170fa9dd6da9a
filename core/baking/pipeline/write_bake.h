#pragma once

#include "core/baking/bake/plan.h"
#include "core/baking/files/manifest.h"

namespace rigkiln {

struct WrittenBake {
    Path manifestFile;
    Manifest manifest;
    std::vector<Finding> findings;
};

/// Bakes an input into textures, a mesh and a manifest in `folder`. Files that are in the way are refused before any
/// work. Unless the settings say not to, the new files are read back and held against the input before they replace
/// anything. If it fails or is cancelled, an earlier bake stays whole. The bytes do not depend on the number of
/// threads.
[[nodiscard]] Result<WrittenBake> bakeToFolder(const BakeInput& input, const BakeSettings& settings, const Path& folder,
                                               const Progress& progress = {}, const Origin& origin = {},
                                               const WritePolicy& policy = {});

/// Fails where `bakeToFolder` would refuse to start, because a file is in the way or a page does not fit in memory.
[[nodiscard]] Result<> checkCanWrite(const BakePlan& plan, const Path& folder, const Origin& origin,
                                     const WritePolicy& policy);

} // namespace rigkiln
