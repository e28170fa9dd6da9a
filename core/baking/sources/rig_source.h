#pragma once

#include "core/baking/sources/animation_source.h"

namespace rigkiln {

/// Meshes of a rig, moved by its joints and morphs. The rig must outlive it.
class RigSource : public AnimationSource {
public:
    /// `meshes` are indices into the rig's.
    RigSource(const Rig& rig, std::span<const int> meshes, bool tangents);

    [[nodiscard]] const std::string& name() const override { return rig_.name; }
    [[nodiscard]] Rig restMesh(const VatLayout& lookups) const override;
    [[nodiscard]] std::vector<std::string> clipLabels() const override { return rigkiln::clipLabels(rig_.clips); }
    [[nodiscard]] Result<float> duration(int clip) const override {
        return clip == restPose ? 0 : rig_.clips[clip].duration;
    }
    [[nodiscard]] std::vector<float> keyTimes(const ClipSection& section) const override;
    [[nodiscard]] std::vector<float> stepTimes(const ClipSection& section) const override;
    [[nodiscard]] bool bendsBetweenKeys() const override;
    void sample(std::span<const Instant> instants, FrameBlock& block, std::size_t texels) const override;
    [[nodiscard]] Snapshot snapshot(const Instant& instant, std::span<const int> vertices) const override;

    [[nodiscard]] std::vector<std::string> nodeLabels() const override { return rig_.nodeLabels(); }
    [[nodiscard]] std::vector<glm::mat4> nodeMatrices(const Instant& instant) const override;
    [[nodiscard]] int findRoot(const ClipSection& section, float minTravel) const override;
    [[nodiscard]] glm::vec3 travel(const Instant& instant) const override;
    [[nodiscard]] Result<Skeleton> skeleton() const override;

protected:
    struct Part {
        int mesh = 0;
        std::size_t firstVertex = 0;
        std::vector<RestVertex> rest;
        Mesh tangentMesh; ///< The mesh with its tangents in place of its normals, if they are baked.
        std::vector<RestVertex> tangentRest;
    };

    [[nodiscard]] const Rig& rig() const { return rig_; }
    [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }
    [[nodiscard]] const Part& partWith(std::size_t vertex) const {
        return std::ranges::upper_bound(parts_, vertex, {}, &Part::firstVertex)[-1];
    }

    /// Poses some vertices as a Snapshot has them. `tangents` is the pose of the parts' tangent meshes.
    [[nodiscard]] std::vector<std::array<glm::vec3, 3>> poseVertices(const Pose& pose, const Pose& tangents,
                                                                     std::span<const int> vertices) const;
    /// Lets a kind of source that builds on this one change a frame of the block, once that holds the skinned pose.
    virtual void afterSkinning(const Instant& /*instant*/, const Pose& /*pose*/, const FrameBlock& /*block*/,
                               int /*frame*/) const {}

private:
    const Rig& rig_;
    std::vector<Part> parts_;
};

} // namespace rigkiln
