#pragma once

#include "core/export/manifest.h"

namespace rigkiln {

// OpenVAT's exports: NAME-remap_info.json, NAME_vat.exr or .png, perhaps NAME_vnrm, and NAME.glb or .fbx.

[[nodiscard]] bool isRemapInfo(const Path& file);
/// The NAME of a NAME-remap_info.json.
[[nodiscard]] std::string exportName(const Path& remapInfo);

[[nodiscard]] QByteArray encodeRemapInfo(const VatShape& shape);

struct RemapInfo {
    Box range;
    int frameCount = 0;
    std::vector<VatClip> clips; ///< One of all frames where it names none. They may overlap, or leave frames out.
};

[[nodiscard]] Result<RemapInfo> readRemapInfo(const Path& file);

/// The files of the export that `remapInfo` belongs to, with no shape yet.
[[nodiscard]] Result<Manifest> findOpenVatFiles(const Path& remapInfo);

/// Works out the manifest's shape from its first texture and from `mesh`, which has the lookups that its file holds.
/// Where those do not fit each other, it returns what is likely to have happened.
[[nodiscard]] Result<std::optional<Finding>> inferShape(Manifest& manifest, const Path& folder, const RemapInfo& info,
                                                        const Rig& mesh);

[[nodiscard]] Finding halfUvsFault(const Manifest& manifest);

} // namespace rigkiln
