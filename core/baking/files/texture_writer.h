#pragma once

#include "core/baking/bake/baker.h"
#include "core/baking/files/manifest.h"

namespace rigkiln {

/// Fails if writing a bake with this descriptor would need a page in memory that does not fit there.
[[nodiscard]] Result<> checkPagesFit(const VatDescriptor& descriptor);

/// Writes every page of the baker's frames into `folder`, under the manifest's names.
[[nodiscard]] Result<> writeTextures(const Baker& baker, const TexelCoding& coding, const Manifest& manifest,
                                     const Path& folder, const Progress& progress);

} // namespace rigkiln
