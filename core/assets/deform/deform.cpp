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

/// Turns a mesh's normals by the matrices of one pose.
class NormalTurner {
public:
    NormalTurner(const Mesh& mesh, const MeshPose& pose) : isUneven_(pose.isUneven && !mesh.normalsAreTangents) {}

    [[nodiscard]] glm::vec3 by(const glm::mat3& matrix, glm::vec3 normal) const {
        return (isUneven_ ? normalMatrix(matrix) : matrix) * normal;
    }
    /// Blends what each influence's matrix makes of a normal. `blended` is the blend of those matrices.
    [[nodiscard]] glm::vec3 byBlend(std::span<const Influence> influences, const auto& matrixOf,
                                    const glm::mat3& blended, glm::vec3 normal) const {
        if (!isUneven_) {
            return blended * normal;
        }
        glm::vec3 sum(0);
        for (const Influence& influence : influences) {
            sum += influence.weight * by(matrixOf(influence.joint), normal);
        }
        return sum;
    }

private:
    bool isUneven_;
};

PosedVertex blendDuals(std::span<const Influence> influences, std::span<const DualJoint> joints,
                       const PosedVertex& vertex, NormalTurner normals) {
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
    const auto stretchOf = [&](std::uint32_t joint) { return glm::mat3(joints[joint].stretch); };
    return {turn * (stretch * glm::vec4(vertex.position, 1)) + glm::vec3(moved.x, moved.y, moved.z),
            turn * normals.byBlend(influences, stretchOf, glm::mat3(stretch), vertex.normal)};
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
    const NormalTurner normals(mesh, pose);
    PosedVertex sum{glm::vec3(0), normals.by(pose.joints[influences[0].joint], mesh.normals[vertex])};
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
        sum.normal += normals.by(ordinary[influences[0].joint], morph.normal);
    }
    return sum;
}

} // namespace

PosedVertex deformVertex(const Mesh& mesh, const MeshPose& pose, int vertex) {
    if (pose.cached && pose.cacheToWorld == glm::mat4(1)) {
        return {pose.cached->positions[vertex], pose.cached->normals[vertex]};
    }
    if (pose.cached) {
        return {transformPoint(pose.cacheToWorld, pose.cached->positions[vertex]),
                normalMatrix(pose.cacheToWorld) * pose.cached->normals[vertex]};
    }
    if (mesh.isPointSkinned()) {
        return sumPoints(mesh, pose, vertex);
    }
    const PosedVertex morph = morphOf(mesh, pose, vertex);
    const PosedVertex shaped{mesh.positions[vertex] + morph.position, mesh.normals[vertex] + morph.normal};
    const std::span<const Influence> influences = mesh.influences.of(vertex);
    const NormalTurner normals(mesh, pose);
    const glm::mat4 skin = blendMatrices(influences, pose.joints);
    const auto matrixOf = [&](std::uint32_t joint) { return glm::mat3(pose.joints[joint]); };
    const PosedVertex linear{transformPoint(skin, shaped.position),
                             normals.byBlend(influences, matrixOf, skin, shaped.normal)};
    if (mesh.dualWeight == 0) {
        return linear;
    }
    const PosedVertex dual = blendDuals(influences, pose.duals, shaped, normals);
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

Box shownBounds(std::span<const PosedMesh> meshes) {
    Box box;
    for (const PosedMesh& mesh : meshes) {
        for (const auto& [position, normal] : std::views::zip(mesh.positions, mesh.normals)) {
            if (normal != glm::vec3(0)) {
                box.add(position);
            }
        }
    }
    return box;
}
Box boundsOf(std::span<const PosedMesh> meshes) {
    Box box;
    for (const PosedMesh& mesh : meshes) {
        box.add(boundsOf(mesh.positions));
    }
    return box;
}

} // namespace rigkiln
