#pragma once

#include "core/base/files.h"
#include "core/rig/rig.h"

namespace rigkiln::gltf {

/// Reads the default scene of a glTF 2.0, GLB or VRM file, to be finished by finishRig. Rejects a broken one.
[[nodiscard]] Rig read(const Path& file);

} // namespace rigkiln::gltf
