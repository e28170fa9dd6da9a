#pragma once

#include "core/baking/bake/baker.h"
#include "core/baking/pipeline/write_bake.h"

// These are the steps of bakeToFolder that make its files. Each works in `folder`, the hidden one that they wait in.

namespace rigkiln {

/// Writes the textures, the mesh, and any table, tracks and sidecar. It fills in the manifest's bounds and probes.
[[nodiscard]] Result<> writeBakeFiles(const Baker& baker, const Path& folder, Manifest& manifest,
                                      const Progress& progress);

/// Reads those files back and holds them against the source. It fills in the manifest's errors.
[[nodiscard]] Result<> verifyBakeFiles(const Baker& baker, const Path& folder, WrittenBake& written,
                                       const Progress& progress);

/// Writes the coarser meshes that the manifest names, or as many of them as the mesh gives.
[[nodiscard]] Result<> writeLodFiles(const Baker& baker, const Path& folder, WrittenBake& written);

} // namespace rigkiln
