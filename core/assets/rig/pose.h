#pragma once

#include "core/assets/rig/rig.h"

#include <functional>

namespace rigkiln {

/// Stands for the rest pose where a clip's index is asked for.
inline constexpr int restPose = -1;

/// A joint's matrix as a stretch, followed by a rigid motion that blends as a dual quaternion.
struct DualJoint {
    glm::quat rotation;
    glm::quat dual;      ///< Half the translation, times the rotation.
    glm::mat4x3 stretch; ///< Affine, so that it leaves the joint itself where it is.

    bool operator==(const DualJoint&) const = default;
};

/// Splits each of `matrices`, which are those of `joints` in some pose.
[[nodiscard]] std::vector<DualJoint> toDuals(std::span<const glm::mat4> matrices, std::span<const Joint> joints);

/// All that deforms one mesh at one instant.
struct MeshPose {
    /// The matrix to the world for each of Mesh::joints: from the mesh's space, or in a point skin from the joint's
    /// own. A point skin with morphs, whose deltas are in the mesh's space, has the ordinary matrices after its own.
    std::vector<glm::mat4> joints;
    std::vector<float> morphWeights;
    std::vector<DualJoint> duals; ///< The joints as dual quaternions; only if the mesh has a dualWeight.
    /// Whether a joint scales unevenly, so that normals need each joint's normalMatrix.
    bool isUneven = false;

    /// The vertices that a cache gives the mesh, in its own space. They take the place of its skin and morphs.
    std::shared_ptr<const CacheSample> cached;
    glm::mat4 cacheToWorld{1};
    std::string cacheFailure; ///< Why the cache could not be read. The mesh then has its rest shape.

    /// Works out `duals` and `isUneven` from the joints, which are those of `mesh`.
    void deriveFromJoints(const Mesh& mesh);

    bool operator==(const MeshPose&) const = default;
};

/// A rig's pose, with one entry for each of its meshes.
using Pose = std::vector<MeshPose>;

/// Every node's matrix to the world, `time` seconds into a clip. Outside the clip its nearest end holds.
[[nodiscard]] std::vector<glm::mat4> worldMatrices(const Rig& rig, int clip, float time);

[[nodiscard]] Pose evaluatePose(const Rig& rig, int clip = restPose, float time = 0);

/// Writes a channel's value, for a pose that is not simply the clip's at one time.
using ChannelSampler = std::function<void(const Channel&, std::span<float>)>;

[[nodiscard]] ChannelSampler samplerAt(float time);

/// Every node's matrix to its parent.
[[nodiscard]] std::vector<glm::mat4> localMatrices(const Rig& rig, int clip, const ChannelSampler& sample);

/// Turns the nodes' local matrices into matrices to the world.
[[nodiscard]] std::vector<glm::mat4> toWorld(const Rig& rig, std::vector<glm::mat4> matrices);

/// Gives a pose the vertices of the clip's caches at `time`.
void applyCaches(const Rig& rig, int clip, float time, std::span<const glm::mat4> world, Pose& pose);
/// Evaluates a pose from the nodes' `world` matrices, without its caches. `sample` is asked only for morph weights.
[[nodiscard]] Pose evaluatePose(const Rig& rig, int clip, const ChannelSampler& sample,
                                std::span<const glm::mat4> world);

} // namespace rigkiln
