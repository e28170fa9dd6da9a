#pragma once

#include "core/export/manifest.h"
#include "core/vat/baker.h"

namespace rigkiln {

/// Fails if writing a bake of this shape would need a page in memory that does not fit there.
[[nodiscard]] Result<> checkPagesFit(const VatShape& shape);

/// Writes every page of the baker's frames into `folder`, under the manifest's names.
[[nodiscard]] Result<> writeTextures(const Baker& baker, const TexelCoding& coding, const Manifest& manifest,
                                     const Path& folder, const Progress& progress);

} // namespace rigkiln
