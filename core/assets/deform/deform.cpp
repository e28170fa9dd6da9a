// Dual quaternion skinning follows Kavan, Collins, Žára and O'Sullivan, "Geometric Skinning with Approximate
// Dual Quaternion Blending", ACM Transactions on Graphics 27(4), 2008.

#include "core/assets/deform/deform.h"

#include "core/base/maths.h"
#include "core/base/parallel.h"

namespace rigkiln {
namespace {

glm::mat4 blendMatrices(std::span<const Influence> influences, std::span<const glm::mat4> joints) {
    glm::mat4 sum(0);
    for (const Influence& influence : influences) {
        sum += influence.weight * joints[influence.joint];
    }
    return sum;
}

PosedVertex apply(const glm::mat4& matrix, const PosedVertex& vertex) {
    return {transformPoint(matrix, vertex.position), glm::mat3(matrix) * vertex.normal};
}

PosedVertex blendDuals(std::span<const Influence> influences, std::span<const DualJoint> joints,
                       const PosedVertex& vertex) {
    glm::quat rotation(0, 0, 0, 0);
    glm::quat dual(0, 0, 0, 0);
    glm::mat4x3 stretch(0);
    for (const auto [index, weight] : influences) {
        const DualJoint& joint = joints[index];
        // q and -q are the same turn; the one nearer the first joint's takes the short way round.
        const float signedWeight =
            glm::dot(joint.rotation, joints[influences[0].joint].rotation) < 0 ? -weight : weight;
        rotation += joint.rotation * signedWeight;
        dual += joint.dual * signedWeight;
        stretch += joint.stretch * weight;
    }
    const glm::quat moved = dual * glm::inverse(rotation) * 2.0f;
    const glm::quat turn = glm::normalize(rotation);
    return {turn * (stretch * glm::vec4(vertex.position, 1)) + glm::vec3(moved.x, moved.y, moved.z),
            turn * (stretch * glm::vec4(vertex.normal, 0))};
}

/// How far the morphs move a vertex, in the mesh's space.
PosedVertex morphOf(const Mesh& mesh, const MeshPose& pose, int vertex) {
    PosedVertex sum{};
    if (mesh.morphTargets.empty()) {
        return sum;
    }
    for (const MorphDelta& delta : mesh.morphDeltas.of(vertex)) {
        sum.position += pose.morphWeights[delta.target] * delta.position;
        sum.normal += pose.morphWeights[delta.target] * delta.normal;
    }
    return sum;
}

PosedVertex sumPoints(const Mesh& mesh, const MeshPose& pose, int vertex) {
    const std::span<const Influence> influences = mesh.influences.of(vertex);
    PosedVertex sum{glm::vec3(0), glm::mat3(pose.joints[influences[0].joint]) * mesh.normals[vertex]};
    for (const glm::vec3* point = &mesh.points[mesh.influences.first[vertex]];
         const Influence& influence : influences) {
        sum.position += influence.weight == 0 ? glm::vec3(0)
                                              : influence.weight * transformPoint(pose.joints[influence.joint], *point);
        ++point;
    }
    if (!mesh.morphTargets.empty()) {
        const PosedVertex morph = morphOf(mesh, pose, vertex);
        const std::span ordinary = std::span(pose.joints).subspan(mesh.joints.size());
        sum.position += glm::mat3(blendMatrices(influences, ordinary)) * morph.position;
        sum.normal += glm::mat3(ordinary[influences[0].joint]) * morph.normal;
    }
    return sum;
}

} // namespace

PosedVertex deformVertex(const Mesh& mesh, const MeshPose& pose, int vertex) {
    if (mesh.isPointSkinned()) {
        return sumPoints(mesh, pose, vertex);
    }
    const PosedVertex morph = morphOf(mesh, pose, vertex);
    const PosedVertex shaped{mesh.positions[vertex] + morph.position, mesh.normals[vertex] + morph.normal};
    const PosedVertex linear = apply(blendMatrices(mesh.influences.of(vertex), pose.joints), shaped);
    if (mesh.dualWeight == 0) {
        return linear;
    }
    const PosedVertex dual = blendDuals(mesh.influences.of(vertex), pose.duals, shaped);
    return {glm::mix(linear.position, dual.position, mesh.dualWeightAt(vertex)),
            glm::mix(linear.normal, dual.normal, mesh.dualWeightAt(vertex))};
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
