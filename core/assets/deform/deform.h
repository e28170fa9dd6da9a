#pragma once

#include "core/assets/rig/pose.h"
#include "core/base/box.h"

namespace rigkiln {

struct PosedVertex {
    glm::vec3 position;
    glm::vec3 normal; ///< The normal as the joints' normal matrices turn and scale it, not normalised.
};

/// One vertex in the world: morphs first and then the skin, or else its cache. This is the plain form that every faster
/// one is held to.
[[nodiscard]] PosedVertex deformVertex(const Mesh& mesh, const MeshPose& pose, int vertex);

/// A mesh's vertices in the world.
struct PosedMesh {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals; ///< Unit normals, or zero where the joints collapse them.
};

/// Applies deformVertex to every vertex, on all threads.
[[nodiscard]] PosedMesh deformMesh(const Mesh& mesh, const MeshPose& pose);
[[nodiscard]] std::vector<PosedMesh> deformRig(const Rig& rig, const Pose& pose);

[[nodiscard]] Box boundsOf(std::span<const PosedMesh> meshes);
/// The box around the vertices that show. Those that a cache hides have no normal.
[[nodiscard]] Box shownBounds(std::span<const PosedMesh> meshes);

} // namespace rigkiln
