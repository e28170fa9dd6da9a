#pragma once

#include "core/baking/sources/animation_source.h"

namespace rigkiln {

/// Poses a rig through a section of one of its clips, with the loop closed and the travel taken out as the section
/// says. The rig must outlive it. Times are seconds from the section's start.
class ClipSampler {
public:
    ClipSampler(const Rig& rig, const ClipSection& section) : rig_(&rig), section_(section) {}

    /// How far the root has gone over the ground.
    [[nodiscard]] glm::vec3 travel(float time) const;
    /// Every node's matrix to the world.
    [[nodiscard]] std::vector<glm::mat4> world(float time) const;
    [[nodiscard]] Pose pose(float time) const { return pose(time, world(time)); }
    [[nodiscard]] Pose pose(float time, std::span<const glm::mat4> world) const;
    /// The pose without the vertices of any cache, which take long to read.
    [[nodiscard]] Pose skinPose(float time, std::span<const glm::mat4> world) const;
    /// The times, in order, at which the motion may bend or jump: its keys, and just before those that step.
    [[nodiscard]] std::vector<float> keyTimes() const;
    /// The times, in order, of the keys at which a value jumps.
    [[nodiscard]] std::vector<float> stepTimes() const;

private:
    [[nodiscard]] ChannelSampler samplerAt(float time) const;
    [[nodiscard]] glm::vec3 groundOffset(const std::vector<glm::mat4>& world) const;

    const Rig* rig_;
    ClipSection section_;
};

/// The first node that moves a mesh and ends `range` more than `minimum` over the ground from where it began, or -1.
[[nodiscard]] int findTravellingNode(const Rig& rig, int clip, TimeRange range, float minimum);

} // namespace rigkiln
