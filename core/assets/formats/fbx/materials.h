#pragma once

#include "core/assets/formats/fbx/document.h"
#include "core/assets/rig/rig.h"
#include "core/base/files.h"

namespace rigkiln::fbx {

/// Adds the file's materials to the rig, with their embedded textures or those around `folder`. Returns the index of
/// each.
[[nodiscard]] std::map<const Object*, int> readMaterials(const Document& document, const Path& folder, Rig& rig);

} // namespace rigkiln::fbx
