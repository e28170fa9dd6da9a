#pragma once

#include "core/documents/project/scene.h"

namespace rigkiln {

/// Reads a scene's source as a rig: a sample, a rig's file, a cache, a sequence of OBJ files, or a Labs VAT.
[[nodiscard]] Result<Rig> readSourceRig(const Scene& scene);

/// Applies the scene's source rate, cuts and shape of particles to a rig that has all its clips and its orientation.
[[nodiscard]] Result<> applyCacheSettings(const Scene& scene, Rig& rig);

} // namespace rigkiln
