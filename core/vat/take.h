#pragma once

#include "core/rig/pose.h"
#include "core/vat/shape.h"

namespace rigkiln {

/// The part of a clip that is baked, as it is baked: perhaps with its loop closed, or its travel taken out. Times are
/// seconds from its own start.
class Take {
public:
    /// Holds on to the rig. `clip` is one of its own, or restPose; `root` is a node, or -1.
    Take(const Rig& rig, int clip, TimeRange range, int root);

    /// The take that a baked clip was made of, found by its names.
    [[nodiscard]] static Result<Take> of(const Rig& rig, const VatClip& clip, RootMotion rootMotion);

    bool closed = false;  ///< It ends as it starts, travel aside. Its last quarter bends to get there.
    bool inPlace = false; ///< Its travel is left out of its poses.

    [[nodiscard]] int clip() const { return clip_; }
    [[nodiscard]] int root() const { return root_; }
    [[nodiscard]] float start() const { return range_.from; }
    [[nodiscard]] float duration() const { return range_.to - range_.from; }
    /// How far the root has gone over the ground.
    [[nodiscard]] glm::vec3 travel(float time) const;
    /// The share of the seam that has been taken out by `time`.
    [[nodiscard]] float closing(float time) const;
    [[nodiscard]] std::vector<glm::mat4> world(float time) const;
    [[nodiscard]] Pose pose(float time) const;
    /// Where its motion may bend or jump, in order: at its keys, and just before those that step.
    [[nodiscard]] std::vector<float> keyTimes() const;

private:
    [[nodiscard]] ChannelSampler samplerAt(float time) const;
    [[nodiscard]] glm::vec3 groundOffset(const std::vector<glm::mat4>& world) const;

    const Rig* rig_;
    int clip_;
    TimeRange range_;
    int root_;
    glm::vec3 origin_{0}; ///< Of the root, at the start.
};

/// The first node that moves a mesh and ends `range` more than `least` over the ground from where it began, or -1.
[[nodiscard]] int findTravellingNode(const Rig& rig, int clip, TimeRange range, float least);

} // namespace rigkiln
