#pragma once

#include "core/assets/rig/rig.h"
#include "core/base/files.h"

namespace rigkiln::gltf {

/// Reads the default scene of a glTF 2.0, GLB or VRM file, to be finished by finishRig. Rejects a broken one.
[[nodiscard]] Rig read(const Path& file);

} // namespace rigkiln::gltf
