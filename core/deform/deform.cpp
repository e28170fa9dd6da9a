#include "core/deform/deform.h"

#include "core/base/maths.h"
#include "core/base/parallel.h"

namespace rigkiln {

PosedVertex deformVertex(const Mesh& mesh, const MeshPose& pose, int vertex) {
    glm::vec3 position = mesh.positions[vertex];
    glm::vec3 normal = mesh.normals[vertex];
    if (!mesh.morphTargets.empty()) {
        for (const MorphDelta& delta : mesh.morphDeltas.of(vertex)) {
            position += pose.morphWeights[delta.target] * delta.position;
            normal += pose.morphWeights[delta.target] * delta.normal;
        }
    }
    glm::mat4 skin(0);
    for (const Influence& influence : mesh.influences.of(vertex)) {
        skin += influence.weight * pose.joints[influence.joint];
    }
    return {transformPoint(skin, position), glm::mat3(skin) * normal};
}

PosedMesh deformMesh(const Mesh& mesh, const MeshPose& pose) {
    PosedMesh posed{mesh.positions, mesh.normals};
    parallelRuns(mesh.positions.size(), 4096, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const PosedVertex vertex = deformVertex(mesh, pose, static_cast<int>(i));
            posed.positions[i] = vertex.position;
            posed.normals[i] = unitOr(vertex.normal);
        }
    });
    return posed;
}

std::vector<PosedMesh> deformRig(const Rig& rig, const Pose& pose) {
    std::vector<PosedMesh> posed(rig.meshes.size());
    parallelEach(posed.size(), [&](std::size_t i) { posed[i] = deformMesh(rig.meshes[i], pose[i]); });
    return posed;
}

Box boundsOf(std::span<const PosedMesh> meshes) {
    Box box;
    for (const PosedMesh& mesh : meshes) {
        box.add(boundsOf(mesh.positions));
    }
    return box;
}

} // namespace rigkiln
