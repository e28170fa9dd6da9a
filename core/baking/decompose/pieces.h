#pragma once

#include "core/assets/rig/transform.h"
#include "core/baking/decompose/point_frames.h"
#include "core/base/progress.h"

namespace rigkiln {

/// Points that move as one: they travel, turn and scale evenly.
struct RigidPiece {
    std::vector<std::uint32_t> points;
    std::vector<glm::vec3> rest;    ///< Where each point is from the piece's centre.
    std::vector<glm::vec3> normals; ///< The points' normals in that same pose.
    std::vector<Transform> frames;  ///< What takes those to each frame.
    std::vector<glm::vec3> spins;   ///< An axis times radians a second in each frame, if the points have velocities.
};

/// Finds the groups of points that stay within `tolerance` of a rigid motion in every frame. `groups` has the number of
/// each point's group, such as its connected part of a mesh.
[[nodiscard]] Result<std::vector<RigidPiece>> findRigidPieces(const PointFrames& frames,
                                                              std::span<const std::uint32_t> groups, float tolerance,
                                                              const Progress& progress);

} // namespace rigkiln
