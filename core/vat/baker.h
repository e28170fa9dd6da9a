#pragma once

#include "core/base/progress.h"
#include "core/vat/bones.h"
#include "core/vat/plan.h"

namespace rigkiln {

/// Settles what a plan leaves open, and poses its frames. It holds on to the rig, and may be used from many threads at
/// once.
class Baker {
public:
    /// Finds the loops and roots, meets the budget if there is one, and measures the range if the format needs it.
    [[nodiscard]] static Result<std::unique_ptr<Baker>> prepare(const Rig& rig, BakePlan plan,
                                                                const Progress& progress = {});

    /// Use `prepare`.
    Baker(const Rig& rig, BakePlan plan);

    [[nodiscard]] const BakeSettings& settings() const { return plan_.settings; }
    /// Its clips have no bounds yet.
    [[nodiscard]] const VatShape& shape() const { return plan_.shape; }
    [[nodiscard]] std::span<const Take> takes() const { return takes_; } ///< For each of its clips.
    [[nodiscard]] const Deformer& deformer() const { return deformer_; }
    /// What the texels move, with lookup UVs.
    [[nodiscard]] const std::shared_ptr<const Rig>& mesh() const { return mesh_; }
    /// For each vertex, with bones.
    [[nodiscard]] std::span<const BoneWeights> weights() const;

    /// The texels of any instants, unrounded.
    void pose(std::span<const Deformer::Instant> instants, FrameBlock& block) const;
    /// Those of the bake's frames. Fails where one is not finite, or is too large for the format.
    [[nodiscard]] Result<> pose(FrameRange frames, FrameBlock& block) const;
    [[nodiscard]] FrameSources frames() const;

    /// The shape with its clips' bounds, once every frame has been posed.
    [[nodiscard]] VatShape boundedShape() const;

private:
    void makeMesh();
    [[nodiscard]] Result<> measureRange();
    /// Fails if the rig moves and its bones do not, so that the bake would hold nothing of its motion.
    [[nodiscard]] Result<> checkBonesMove() const;
    [[nodiscard]] Result<> checkValues(const FrameBlock& block, int frame, const std::string& clip) const;
    [[nodiscard]] Box boundsIn(const FrameBlock& block, int frame) const;

    BakePlan plan_;
    Deformer deformer_;
    std::optional<Bones> bones_;
    std::vector<Take> takes_;
    std::shared_ptr<const Rig> mesh_;
    mutable std::mutex boundsMutex_;
    mutable std::vector<Box> bounds_; ///< For each clip.
};

/// The box around the texels of the first stream, in a frame of a block.
[[nodiscard]] Box valueBounds(const FrameBlock& block, int frame);

} // namespace rigkiln
