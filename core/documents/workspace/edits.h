#pragma once

#include "core/documents/workspace/asset.h"

#include <memory>

namespace rigkiln {

/// Returns `rig` with the scene's choices of skinning, or the same rig if the scene has none.
[[nodiscard]] Result<std::shared_ptr<const Rig>> applySkinning(const std::shared_ptr<const Rig>& rig,
                                                               const Scene& scene);

/// The rig's materials, with those that the scene marks as skin.
[[nodiscard]] Result<std::vector<Material>> applyMaterials(const Rig& rig, const Scene& scene);

/// Marks a material as skin, with a profile that no other material has if one is free. `size` is the rig's
/// diagonal: one that is plainly not in metres gets a radius in proportion.
void markAsSkin(Scene& scene, const std::string& material, float size);

/// Removes what `scene` says of clips, meshes, materials and joints that its asset no longer has, as after a rig
/// was exported again. Returns their names.
std::vector<std::string> dropStaleNames(Scene& scene, const Asset& asset);

} // namespace rigkiln
