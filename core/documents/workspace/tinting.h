#pragma once

#include "core/assets/rig/mip_chain.h"
#include "core/documents/project/scene.h"

namespace rigkiln {

/// The names of the meshes of `rig` that take an instance's tint: those that `role` names, by themselves or by their
/// materials, or if it names none, all that are not skin. `materials` are the rig's as the scene shows them.
[[nodiscard]] Result<std::set<std::string>> tintedMeshes(const Role& role, const Rig& rig,
                                                         std::span<const Material> materials);

/// Reads a picture whose white takes the tint, and whose black or transparent parts do not.
[[nodiscard]] Result<std::shared_ptr<const MipChain>> readTintMask(const Path& file);

} // namespace rigkiln
