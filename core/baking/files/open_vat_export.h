#pragma once

#include "core/baking/files/manifest.h"
#include "core/baking/targets/open_vat.h"

namespace rigkiln {

// These read an export of OpenVAT's, which has no manifest, and work one out for it.

[[nodiscard]] bool isRemapInfo(const Path& file);
/// The NAME of a NAME-remap_info.json.
[[nodiscard]] std::string exportName(const Path& remapInfo);

/// The files of the export that `remapInfo` belongs to, with no shape yet.
[[nodiscard]] Result<Manifest> findOpenVatFiles(const Path& remapInfo);

/// Works out the manifest's shape from its first texture and from `mesh`, which has the lookups that its file holds.
/// Where those do not fit each other, it returns what is likely to have happened.
[[nodiscard]] Result<std::optional<Finding>> inferDescriptor(Manifest& manifest, const Path& folder,
                                                             const RemapInfo& info, const Rig& mesh);

[[nodiscard]] Finding halfUvsFault(const Manifest& manifest);

} // namespace rigkiln
