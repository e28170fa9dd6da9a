#pragma once

#include "core/rig/rig.h"

namespace rigkiln {

/// Stands for the rest pose where a clip's index is asked for.
inline constexpr int restPose = -1;

/// All that deforms one mesh at one instant.
struct MeshPose {
    std::vector<glm::mat4> joints; ///< From the mesh's space to the world, one for each of Mesh::joints.
    std::vector<float> morphWeights;
};

/// One entry for each mesh of a rig.
using Pose = std::vector<MeshPose>;

/// Every node's matrix to the world, `time` seconds into a clip. Outside the clip its nearest end holds.
[[nodiscard]] std::vector<glm::mat4> worldMatrices(const Rig& rig, int clip, float time);

[[nodiscard]] Pose evaluatePose(const Rig& rig, int clip = restPose, float time = 0);

} // namespace rigkiln
