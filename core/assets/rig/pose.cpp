#include "core/assets/rig/pose.h"

#include "core/assets/rig/dynamic_mesh.h"

#include <algorithm>

namespace rigkiln {
namespace {

std::span<const Channel> channelsOf(const Rig& rig, int clip) {
    return clip == restPose ? std::span<const Channel>() : rig.clips[clip].channels;
}

/// The median of the matrices, element by element.
glm::dmat3 medianOf(std::span<const glm::dmat3> matrices) {
    glm::dmat3 median(1);
    std::vector<double> values(matrices.size());
    for (int i = 0; i < 9 && !values.empty(); ++i) {
        std::ranges::transform(matrices, values.begin(), [i](const glm::dmat3& m) { return m[i / 3][i % 3]; });
        const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
        std::ranges::nth_element(values, middle);
        median[i / 3][i % 3] = *middle;
    }
    return median;
}

} // namespace

std::vector<DualJoint> toDuals(std::span<const glm::mat4> matrices, std::span<const Joint> joints) {
    std::vector<DualJoint> duals(matrices.size());
    std::vector<glm::dmat3> rotations(matrices.size());
    std::vector<glm::dmat3> stretches(matrices.size());
    for (std::size_t i = 0; i < matrices.size(); ++i) {
        duals[i].rotation = decompose(matrices[i]).rotation;
        rotations[i] = glm::mat3_cast(duals[i].rotation);
        stretches[i] = glm::transpose(rotations[i]) * glm::dmat3(matrices[i]);
    }
    // A stretch that most joints share, such as a file's unit or the mesh's own scale, is about the origin; what is
    // left is about each joint.
    const glm::dmat3 shared = medianOf(stretches);
    for (std::size_t i = 0; i < matrices.size(); ++i) {
        const glm::dmat4 toJoint = joints[i].inverseBind;
        const glm::dvec3 pivot = glm::determinant(toJoint) == 0 ? glm::dvec3(0) : glm::dvec3(glm::inverse(toJoint)[3]);
        const glm::dmat3& stretch = stretches[i];
        const glm::dvec3 offset = (shared - stretch) * pivot;
        const glm::vec3 translation = glm::dvec3(matrices[i][3]) - rotations[i] * offset;
        duals[i].dual = glm::quat(0, translation) * duals[i].rotation * 0.5f;
        duals[i].stretch = glm::dmat4x3(stretch[0], stretch[1], stretch[2], offset);
    }
    return duals;
}

void MeshPose::deriveFromJoints(const Mesh& mesh) {
    duals = mesh.dualWeight > 0 ? toDuals(joints, mesh.joints) : std::vector<DualJoint>();
    isUneven = std::ranges::any_of(joints, [](const glm::mat4& joint) { return scalesUnevenly(joint); });
}

ChannelSampler samplerAt(float time) {
    return [time](const Channel& channel, std::span<float> value) { channel.sample(time, value); };
}

std::vector<glm::mat4> worldMatrices(const Rig& rig, int clip, float time) {
    return toWorld(rig, localMatrices(rig, clip, samplerAt(time)));
}

std::vector<glm::mat4> localMatrices(const Rig& rig, int clip, const ChannelSampler& sample) {
    std::vector<std::optional<Transform>> animated(rig.nodes.size());
    for (const Channel& channel : channelsOf(rig, clip)) {
        if (channel.property != Property::MorphWeights) {
            std::optional<Transform>& transform = animated[channel.target];
            transform = transform.value_or(rig.nodes[channel.target].rest);
            std::array<float, 4> value{};
            sample(channel, value);
            channel.apply(value, *transform);
        }
    }
    std::vector<glm::mat4> local;
    local.reserve(rig.nodes.size());
    for (const Node& node : rig.nodes) {
        const std::optional<Transform>& moved = animated[local.size()];
        local.push_back(node.matrix && !moved ? *node.matrix : moved.value_or(node.rest).matrix());
    }
    return local;
}

std::vector<glm::mat4> toWorld(const Rig& rig, std::vector<glm::mat4> matrices) {
    for (std::size_t node = 0; node < matrices.size(); ++node) {
        if (const int parent = rig.nodes[node].parent; parent >= 0) {
            matrices[node] = matrices[parent] * matrices[node];
        }
    }
    return matrices;
}

Pose evaluatePose(const Rig& rig, int clip, float time) {
    const std::vector<glm::mat4> world = worldMatrices(rig, clip, time);
    Pose pose = evaluatePose(rig, clip, samplerAt(time), world);
    applyCaches(rig, clip, time, world, pose);
    return pose;
}

void applyCaches(const Rig& rig, int clip, float time, std::span<const glm::mat4> world, Pose& pose) {
    for (const CacheChannel& channel : clip == restPose ? std::span<const CacheChannel>() : rig.clips[clip].caches) {
        const Mesh& mesh = rig.meshes[channel.mesh];
        MeshPose& own = pose[channel.mesh];
        if (const auto points = channel.pointsAt(time)) {
            own.cached = mesh.isDynamic() ? std::make_shared<CacheSample>(verticesOf(mesh, **points)) : *points;
            own.cacheToWorld = world[mesh.node];
        } else {
            own.cacheFailure = points.error().message;
        }
    }
}

Pose evaluatePose(const Rig& rig, int clip, const ChannelSampler& sample, std::span<const glm::mat4> world) {
    Pose pose;
    pose.reserve(rig.meshes.size());
    for (const Mesh& mesh : rig.meshes) {
        MeshPose& meshPose = pose.emplace_back();
        meshPose.joints.reserve(mesh.paletteSize());
        for (std::size_t i = 0; i < mesh.paletteSize(); ++i) {
            const Joint& joint = mesh.joints[i % mesh.joints.size()];
            const bool own = mesh.isPointSkinned() && i < mesh.joints.size();
            meshPose.joints.push_back(own ? world[joint.node] : world[joint.node] * joint.inverseBind);
        }
        meshPose.deriveFromJoints(mesh);
        for (const MorphTarget& target : mesh.morphTargets) {
            meshPose.morphWeights.push_back(target.restWeight);
        }
    }
    for (const Channel& channel : channelsOf(rig, clip)) {
        if (channel.property == Property::MorphWeights) {
            sample(channel, pose[channel.target].morphWeights);
        }
    }
    return pose;
}

} // namespace rigkiln
