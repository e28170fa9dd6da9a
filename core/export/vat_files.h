#pragma once

#include "core/base/progress.h"
#include "core/export/manifest.h"
#include "core/vat/plan.h"

namespace rigkiln {

struct WrittenBake {
    Path manifestFile;
    Manifest manifest;
};

/// Where the manifest of a rig's bake goes.
[[nodiscard]] Path manifestPath(const Path& folder, const std::string& rigName);

/// Bakes `rig` into textures, a mesh and a manifest in `folder`. Posing, compressing and writing overlap, and only
/// a few blocks of frames are in memory at a time. The bytes do not depend on the number of threads. If it fails or
/// is cancelled, an earlier bake in the folder stays whole.
[[nodiscard]] Result<WrittenBake> bakeToFolder(const Rig& rig, const BakeSettings& settings, const Path& folder,
                                               const Progress& progress = {},
                                               std::shared_ptr<const Cloth> cloth = nullptr);

/// Reads a bake back from its manifest.
[[nodiscard]] Result<Vat> openVat(const Path& manifestFile);

} // namespace rigkiln
