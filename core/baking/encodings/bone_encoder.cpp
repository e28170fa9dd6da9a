#include "core/baking/encodings/bone_encoder.h"

#include "core/baking/sources/rig_source.h"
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
    if (mesh.dualWeight > 0) {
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

glm::mat4 boneMatrix(const BoneTexels& from, const BoneTexels& to, float fraction) {
    const glm::vec4 moved = glm::mix(from.translation, to.translation, fraction);
    const glm::vec4 q =
        glm::mix(from.rotation, glm::dot(from.rotation, to.rotation) < 0 ? -to.rotation : to.rotation, fraction);
    return Transform{moved, glm::normalize(glm::quat(q.w, q.x, q.y, q.z)), glm::vec3(moved.w)}.matrix();
}

BoneEncoder::BoneEncoder(const AnimationSource& source, Skeleton skeleton, bool weighted)
    : source_(source), rig_(*skeleton.rig), meshes_(std::move(skeleton.meshes)), weighted_(weighted) {
    const std::vector<glm::mat4> world = worldMatrices(rig_, restPose, 0);
    const Pose rest = evaluatePose(rig_);
    for (const int index : meshes_) {
        const Mesh& mesh = rig_.meshes[index];
        const glm::mat4 placement = placementOf(mesh, world);
        addWeights(mesh, bindPoses_.emplace_back(placedPose(mesh, rest[index], placement)), placement);
    }
}

int BoneEncoder::boneFor(int node, const glm::mat4& toNode) {
    for (auto [at, end] = byNode_.equal_range(node); at != end; ++at) {
        if (nearlyEqual(bones_[at->second].toNode, toNode)) {
            return at->second;
        }
    }
    byNode_.emplace(node, count());
    bones_.push_back({node, toNode});
    return count() - 1;
}

void BoneEncoder::addWeights(const Mesh& mesh, const MeshPose& bound, const glm::mat4& placement) {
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

void BoneEncoder::bind(Rig& mesh) const {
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

Result<> BoneEncoder::checkCarries(std::span<const ClipSection> sections) const {
    const auto moves = [&](const auto& sample, int channels) {
        FrameBlock block;
        for (const ClipSection& section : sections) {
            std::vector<float> times = source_.keyTimes(section);
            times.insert(times.end(), {section.duration() / 3, section.duration()});
            for (const float time : times) {
                sample(std::array<Instant, 2>{{{&section, 0}, {&section, time}}}, block);
                for (int plane = 0; plane < 2 * channels; ++plane) {
                    const float* first = block.plane(plane / channels, 0, plane % channels);
                    if (!std::equal(first, first + block.texels(),
                                    block.plane(plane / channels, 1, plane % channels))) {
                        return true;
                    }
                }
            }
        }
        return false;
    };
    if (!moves([&](const auto& instants, FrameBlock& block) { encode(instants, block, bones_.size()); }, 4) &&
        moves([&](const auto& instants, FrameBlock& block) { source_.sample(instants, block, 0); }, 3)) {
        return fail(
            "\"{}\" moves only by morphs or scaling, which these bones cannot carry, so the bake would stand still; "
            "choose vertex mode",
            source_.name());
    }
    return {};
}

std::vector<Finding> BoneEncoder::losses() const {
    std::vector<Finding> findings;
    for (const int index : meshes_) {
        if (const Mesh& mesh = rig_.meshes[index]; !mesh.morphTargets.empty() || mesh.dualWeight > 0) {
            findings.push_back(
                {"bones-lose", formatted("bones cannot carry the {} of mesh \"{}\"; vertex mode can",
                                         mesh.dualWeight > 0 ? "dual quaternions" : "morphs", mesh.name)});
        }
    }
    return findings;
}

void BoneEncoder::encode(std::span<const Instant> instants, FrameBlock& block, std::size_t texels) const {
    block.reshape(static_cast<int>(instants.size()), texels, true);
    block.clearFrom(0);
    for (int frame = 0; frame < block.frames(); ++frame) {
        const std::vector<glm::mat4> world = source_.nodeMatrices(instants[frame]);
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

Box BoneEncoder::bounds(const FrameBlock& block, int frame, PixelFormat /*format*/) const {
    Box box;
    for (std::size_t i = 0; i < bones_.size(); ++i) {
        const BoneTexels texels = boneIn(block, frame, i);
        box.add(bones_[i].reach.transformed(boneMatrix(texels, texels, 0)));
    }
    return box;
}

} // namespace rigkiln
