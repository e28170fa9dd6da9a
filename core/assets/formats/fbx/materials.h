#pragma once

#include "core/assets/formats/fbx/geometry.h"
#include "core/base/files.h"

namespace rigkiln::fbx {

/// What a mesh needs to know of its material.
struct MaterialUse {
    int material = -1; ///< An index into the rig's materials.
    UvMapping mapping; ///< That of its first texture, which the others share.
};

/// Adds the file's materials to the rig, with their embedded textures or those around `folder`.
[[nodiscard]] std::map<const Object*, MaterialUse> readMaterials(const Document& document, const Path& folder,
                                                                 Rig& rig);

} // namespace rigkiln::fbx
