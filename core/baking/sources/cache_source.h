#pragma once

#include "core/baking/decompose/found_bones.h"
#include "core/baking/sources/rig_source.h"

#include <mutex>

namespace rigkiln {

/// Meshes of a rig that has caches, which stream from their files. The rig must outlive it.
class CacheSource final : public RigSource {
public:
    /// With `found`, the source offers those bones as its skeleton, and their arcs as the paths of rigid pieces between
    /// samples. At the samples it still gives what the caches hold.
    CacheSource(const Rig& rig, std::span<const int> meshes, bool tangents,
                std::shared_ptr<const FoundBones> found = nullptr);

    [[nodiscard]] std::vector<float> keyTimes(const ClipSection& section) const override;
    [[nodiscard]] bool isSampled(int clip) const override {
        return clip != restPose && !rig().clips[clip].sampleTimes.empty();
    }
    [[nodiscard]] float sizeInMotion(std::span<const int> clips) const override;
    /// Reads every sample of the clips once, to check and to measure them.
    [[nodiscard]] Result<> prepare(std::span<const int> clips, const Progress& progress) const override;
    void sample(std::span<const Instant> instants, FrameBlock& block, std::size_t texels) const override;
    [[nodiscard]] Snapshot snapshot(const Instant& instant, std::span<const int> vertices) const override;
    [[nodiscard]] std::vector<glm::mat4> nodeMatrices(const Instant& instant) const override;
    [[nodiscard]] Result<Skeleton> skeleton() const override;

private:
    [[nodiscard]] const Rig& skinned() const { return found_ ? found_->rig : rig(); }
    [[nodiscard]] Pose poseAt(const Instant& instant) const;
    /// The pose that gives a part's tangent mesh its tangents.
    [[nodiscard]] MeshPose tangentPose(const Part& part, MeshPose pose) const;
    [[nodiscard]] Result<float> measureSize(int clip, const Progress& progress) const;

    std::shared_ptr<const FoundBones> found_;
    mutable std::mutex mutex_;
    mutable std::map<int, float> sizes_; ///< The longest side of each prepared clip in any of its frames.
};

} // namespace rigkiln
