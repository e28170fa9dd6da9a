#pragma once

#include "core/assets/rig/rig.h"
#include "core/base/files.h"

struct aiScene;

namespace rigkiln {

/// Fills the rig's materials and textures. `folder` holds the file.
void readAssimpMaterials(const aiScene& scene, const Path& folder, Rig& rig);

/// Fills the rig's clips. Its nodes and meshes must have been read.
void readAssimpClips(const aiScene& scene, Rig& rig);

} // namespace rigkiln
