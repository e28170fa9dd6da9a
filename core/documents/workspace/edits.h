#pragma once

#include "core/assets/cloth/presets.h"
#include "core/documents/workspace/asset.h"

#include <memory>

namespace rigkiln {

/// The meshes that are drawn and baked with their triangles split, each with the most particles that it may have.
[[nodiscard]] std::map<std::string, int> subdivisionsOf(const Scene& scene);

/// Returns `rig` with the scene's choices of skinning and subdivision, or the same rig if the scene has none.
[[nodiscard]] Result<std::shared_ptr<const Rig>> applySkinning(const std::shared_ptr<const Rig>& rig,
                                                               const Scene& scene);

/// The rig's materials, with those that the scene marks as skin.
[[nodiscard]] Result<std::vector<Material>> applyMaterials(const Rig& rig, const Scene& scene);

/// Marks a material as skin. `size` is the rig's diagonal: one that is plainly not in metres gets a radius in
/// proportion.
void markAsSkin(Scene& scene, const std::string& material, float size);

/// Takes a mesh out of the cloth, whether it is simulated or follows another.
void removeFromCloth(ClothScene& cloth, const std::string& mesh);

/// Makes a mesh a garment of a kind, in place of any that it was.
[[nodiscard]] Result<> makeGarment(ClothScene& cloth, const Rig& rig, const std::string& mesh, ClothPreset kind);
/// Removes what `scene` says of clips, meshes, materials and joints that its asset no longer has, as after a rig
/// was exported again. Returns their names.
std::vector<std::string> dropStaleNames(Scene& scene, const Asset& asset);

} // namespace rigkiln
