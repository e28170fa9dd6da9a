#pragma once

#include "core/baking/compact/clip_fit.h"
#include "core/baking/compact/track_model.h"

namespace rigkiln::compact {

/// All of a compact bake but its pages.
struct FittedBake {
    std::shared_ptr<const Rig> mesh; ///< Its lookup UVs are laid out as `lookups`.
    VatLayout lookups;
    std::vector<Word> records;
    std::vector<FittedClip> clips;
    int boneCount = 0;
    PackedContents contents;

    [[nodiscard]] std::size_t wordCount() const;
};

/// Fits tracks of bones, morphs, corrections and colours to a source's clips, for one budget after another. The source
/// and the sections must outlive it.
class TrackFitter {
public:
    /// With `keepsEverySample`, a cache has a frame at each of its samples.
    TrackFitter(const AnimationSource& source, std::span<const ClipSection> sections, bool keepsEverySample = false)
        : source_(source), sections_(sections), keepsEverySample_(keepsEverySample) {}

    /// `descriptor` has the clips and the budget. Each clip must fit a texture of `side` texels a side. It fails as a
    /// difference where floats are too coarse for the budget.
    [[nodiscard]] Result<FittedBake> fit(const VatDescriptor& descriptor, int side, const Progress& progress);

private:
    [[nodiscard]] Result<> survey(const Allowances& allowances, const Progress& progress);
    [[nodiscard]] Result<FittedBake> fitWith(const Allowances& allowances, VatDescriptor descriptor, int side,
                                             const Progress& progress) const;

    const AnimationSource& source_;
    std::span<const ClipSection> sections_;
    bool keepsEverySample_;
    // These hold for every budget, and are found when they are first needed.
    std::optional<Skin> skin_;
    Residuals residuals_;
};

/// The error of a clip that needs more than one texture.
[[nodiscard]] std::unexpected<Error> clipTooLarge(const std::string& clip, int side, float maxError);

} // namespace rigkiln::compact
