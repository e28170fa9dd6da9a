#pragma once

#include "core/baking/files/manifest.h"

// In memory, a bake's mesh has the rig's meshes in their order, with their lookups apart from their UVs. Its file has
// them merged by material, and the lookups as one of the UV sets.
namespace rigkiln {

/// Keeps the materials that the meshes use, in the order of their first use, and their textures as PNG or JPEG. The
/// functions that plan and write take such a mesh.
[[nodiscard]] Rig withUsedMaterials(Rig rig);

/// Leaves out the maps that need the second UV set, for a target that has its lookups there.
void dropMapsOfSecondUvs(Material& material);

/// Names the materials that would lose a map in that way.
[[nodiscard]] std::vector<Finding> findMapsOfSecondUvs(const Rig& mesh);
/// Fills in what a manifest says of this mesh's file: its parts, its lookups' set, and any materials and their images.
void planMeshFile(const Rig& mesh, bool keepMeshes, Manifest& manifest);

/// Writes the mesh, or a level of detail of it, as the manifest says. `weights` are those of its lookups' texels.
[[nodiscard]] Result<> writeMeshFile(Rig mesh, std::span<const BoneWeights> weights, const Manifest& manifest,
                                     const Path& file);

/// Writes the images of the mesh's materials, if the manifest has them as files.
[[nodiscard]] Result<> writeMapFiles(const Rig& mesh, const Manifest& manifest, const Path& folder);

/// Reads the mesh, with its lookups as they are stored.
[[nodiscard]] Result<Rig> readMeshFile(const Path& folder, const Manifest& manifest);

} // namespace rigkiln
