#include "core/vat/bones.h"

#include "core/base/maths.h"

#include <algorithm>

namespace rigkiln {

namespace {

/// Where a mesh is put for its bones to move it: as its first vertex's joint has it at rest. For most rigs that is
/// the rest pose, and it takes a file's unit out of the bones.
glm::mat4 placementOf(const Mesh& mesh, std::span<const glm::mat4> world) {
    const Joint& joint = mesh.joints[mesh.influences.items[0].joint];
    const glm::mat4 placement = world[joint.node] * joint.inverseBind;
    return std::abs(glm::determinant(placement)) > 1e-24f ? placement : glm::mat4(1); // Hidden at rest by its scale.
}

/// The pose in which every joint gives `placement`.
MeshPose placedPose(const Mesh& mesh, MeshPose pose, const glm::mat4& placement) {
    std::ranges::fill(pose.joints, placement);
    for (std::size_t i = 0; i < mesh.joints.size() && mesh.isPointSkinned(); ++i) {
        pose.joints[i] = placement * glm::inverse(mesh.joints[i].inverseBind);
    }
    if (mesh.dualShare > 0) {
        pose.duals = toDuals(pose.joints, mesh.joints);
    }
    return pose;
}

bool nearlyEqual(const glm::mat4& a, const glm::mat4& b) {
    const float scale = glm::length(a[0]);
    return std::ranges::all_of(std::array{0, 1, 2, 3}, [&](int i) {
        return glm::distance(a[i], b[i]) <= 2e-6f * std::max(scale, glm::length(glm::vec3(a[i])));
    });
}

} // namespace

Bones::Bones(const Rig& rig, std::span<const int> meshes, VatMode mode)
    : rig_(rig), meshes_(meshes.begin(), meshes.end()), weighted_(mode == VatMode::WeightedBones) {
    const std::vector<glm::mat4> world = worldMatrices(rig, restPose, 0);
    const Pose rest = evaluatePose(rig);
    for (const int index : meshes) {
        const Mesh& mesh = rig.meshes[index];
        const glm::mat4 placement = placementOf(mesh, world);
        addWeights(mesh, bindPoses_.emplace_back(placedPose(mesh, rest[index], placement)), placement);
    }
}

int Bones::boneFor(int node, const glm::mat4& toNode) {
    for (auto [at, end] = byNode_.equal_range(node); at != end; ++at) {
        if (nearlyEqual(bones_[at->second].toNode, toNode)) {
            return at->second;
        }
    }
    byNode_.emplace(node, count());
    bones_.push_back({node, toNode});
    return count() - 1;
}

void Bones::addWeights(const Mesh& mesh, const MeshPose& bound, const glm::mat4& placement) {
    const glm::dmat4 unplace = glm::inverse(glm::dmat4(placement));
    std::vector<int> bones(mesh.joints.size(), -1);
    std::vector<Influence> kept;
    for (int vertex = 0; vertex < mesh.vertexCount(); ++vertex) {
        kept.assign(mesh.influences.of(vertex).begin(), mesh.influences.of(vertex).end());
        std::ranges::stable_sort(kept, std::greater(), &Influence::weight);
        kept.resize(std::min<std::size_t>(kept.size(), weighted_ ? 4 : 1));

        const glm::vec3 position = deformVertex(mesh, bound, vertex).position;
        BoneWeights& own = weights_.emplace_back();
        for (int k = 0; k < std::ssize(kept) && (k == 0 || kept[k].weight > 0); ++k) {
            int& bone = bones[kept[k].joint];
            if (const Joint& joint = mesh.joints[kept[k].joint]; bone < 0) {
                bone = boneFor(joint.node, glm::dmat4(joint.inverseBind) * unplace);
            }
            bones_[bone].reach.add(position);
            own.bones[k] = static_cast<float>(bone);
            own.weights[k] = std::max(kept[k].weight, 1e-30f);
        }
        own.weights /= glm::dot(own.weights, glm::vec4(1));
    }
}

void Bones::bind(Rig& mesh) const {
    for (std::size_t i = 0; i < meshes_.size(); ++i) {
        const Mesh& source = rig_.meshes[meshes_[i]];
        Mesh& part = mesh.meshes[i];
        PosedMesh bound = deformMesh(source, bindPoses_[i]);
        part.positions = std::move(bound.positions);
        std::ranges::transform(bound.normals, part.normals.begin(), [](glm::vec3 n) { return unitOr(n, {0, 1, 0}); });
        if (!source.tangents.empty()) {
            const std::vector<glm::vec3> tangents = deformMesh(withTangentsAsNormals(source), bindPoses_[i]).normals;
            part.tangents.resize(tangents.size());
            std::ranges::transform(tangents, source.tangents, part.tangents.begin(), [](glm::vec3 t, glm::vec4 own) {
                return glm::vec4(unitOr(t, {1, 0, 0}), own.w < 0 ? -1 : 1);
            });
        }
    }
}

void Bones::pose(std::span<const Deformer::Instant> instants, FrameBlock& block, std::size_t texels) const {
    block.reshape(static_cast<int>(instants.size()), texels, true);
    block.clearFrom(0);
    for (int frame = 0; frame < block.frames(); ++frame) {
        const std::vector<glm::mat4> world = instants[frame].take->world(instants[frame].time);
        for (std::size_t i = 0; i < bones_.size(); ++i) {
            const glm::mat4 matrix = world[bones_[i].node] * bones_[i].toNode;
            const Transform parts = decompose(matrix);
            const float scale = weighted_ ? glm::dot(glm::abs(parts.scale), glm::vec3(1)) / 3 : 1;
            // What the bone cannot express is least in the middle of its vertices.
            const glm::vec3 middle = bones_[i].reach.centre();
            const glm::quat q = parts.rotation;
            block.setTexel(0, frame, i, {transformPoint(matrix, middle) - q * middle * scale, scale}, 4);
            block.setTexel(1, frame, i, {q.x, q.y, q.z, q.w}, 4);
        }
    }
}

Box Bones::bounds(const FrameBlock& block, int frame) const {
    Box box;
    for (std::size_t i = 0; i < bones_.size(); ++i) {
        const BoneTexels texels = boneIn(block, frame, i);
        box.add(bones_[i].reach.transformed(boneMatrix(texels, texels, 0)));
    }
    return box;
}

} // namespace rigkiln
