#pragma once

#include "core/baking/bake/plan.h"
#include "core/base/progress.h"

#include <mutex>

namespace rigkiln {

/// Settles what a plan leaves open, and poses its frames. It may be used from many threads at
/// once.
class Baker {
public:
    /// Finds the loops and roots, meets the budget if there is one, and measures the range if the format needs it.
    [[nodiscard]] static Result<std::unique_ptr<Baker>> prepare(BakePlan plan, const Progress& progress = {});

    /// Call `prepare` instead of this constructor.
    explicit Baker(BakePlan plan);

    [[nodiscard]] const BakeSettings& settings() const { return plan_.settings; }
    /// The bake's descriptor, whose clips have no bounds yet.
    [[nodiscard]] const VatDescriptor& descriptor() const { return plan_.descriptor; }
    [[nodiscard]] std::span<const ClipSection> sections() const { return sections_; } ///< One section a clip.
    [[nodiscard]] const AnimationSource& source() const { return *plan_.source; }
    [[nodiscard]] const Encoder& encoder() const { return *plan_.encoder; }
    /// The mesh that the texels move, with lookup UVs.
    [[nodiscard]] const std::shared_ptr<const Rig>& mesh() const { return mesh_; }
    /// The bone weights of each vertex, for a bake of bones.
    [[nodiscard]] std::span<const BoneWeights> weights() const { return encoder().weights(); }

    /// Fills `block` with the unrounded texels of any instants.
    void pose(std::span<const Instant> instants, FrameBlock& block) const;
    /// Fills `block` with the texels of the bake's frames. Fails where one is not finite, or is too large for
    /// the format.
    [[nodiscard]] Result<> pose(FrameRange frames, FrameBlock& block) const;
    [[nodiscard]] FrameSources frames() const;

    /// Returns the descriptor with its clips' bounds, once every frame has been posed.
    [[nodiscard]] VatDescriptor boundedDescriptor() const;

private:
    void makeMesh();
    [[nodiscard]] Result<> measureRange();
    [[nodiscard]] Result<> checkValues(const FrameBlock& block, int frame, const std::string& clip) const;

    BakePlan plan_;
    std::vector<ClipSection> sections_;
    std::shared_ptr<const Rig> mesh_;
    mutable std::mutex boundsMutex_;
    mutable std::vector<Box> bounds_; ///< The bounds of each clip.
};

/// The box around the texels of the first stream, in a frame of a block.
[[nodiscard]] Box valueBounds(const FrameBlock& block, int frame);

} // namespace rigkiln
