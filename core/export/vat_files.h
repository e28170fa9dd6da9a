#pragma once

#include "core/export/manifest.h"
#include "core/vat/plan.h"

namespace rigkiln {

struct WrittenBake {
    Path manifestFile;
    Manifest manifest;
    std::vector<Finding> findings;
};

/// Bakes `rig` into textures, a mesh and a manifest in `folder`. Unless the settings say not to, the files are read
/// back and held against the rig before they replace anything. The bytes do not depend on the number of threads. If it
/// fails or is cancelled, an earlier bake in the folder stays whole. Files that are in the way are refused before any
/// work.
[[nodiscard]] Result<WrittenBake> bakeToFolder(const Rig& rig, const BakeSettings& settings, const Path& folder,
                                               const Progress& progress = {},
                                               std::shared_ptr<const Cloth> cloth = nullptr, const Origin& origin = {},
                                               const WritePolicy& policy = {});

/// Reads a bake from its manifest, or an OpenVAT export from its NAME-remap_info.json. What seems to be wrong with it
/// is among its mesh's findings.
[[nodiscard]] Result<Vat> openVat(const Path& file);

} // namespace rigkiln
