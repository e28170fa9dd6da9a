#pragma once

#include "core/baking/compact/track_fitter.h"
#include "core/baking/sources/cache_source.h"

namespace rigkiln::compact {

/// Finds what a cache's motion is, and fits a compact bake to it: rigid pieces as bones, soft parts as corrections with
/// or without bones of their own, whichever is smaller, and dynamic meshes as points. The source and the sections must
/// outlive it.
class CacheFitter {
public:
    CacheFitter(const AnimationSource& source, std::span<const ClipSection> sections);

    /// Does as TrackFitter::fit.
    [[nodiscard]] Result<FittedBake> fit(const VatDescriptor& descriptor, int side, const Progress& progress);

private:
    /// One way to explain the motion of the meshes whose topology is fixed.
    struct Candidate {
        std::shared_ptr<const FoundBones> found;
        std::unique_ptr<CacheSource> source;
        std::unique_ptr<TrackFitter> fitter;
    };

    [[nodiscard]] Result<> findCandidates(const ErrorBudget& budget, const Progress& progress);
    [[nodiscard]] Result<FittedBake> fitFixedMeshes(const VatDescriptor& descriptor, int side,
                                                    const Progress& progress);

    const AnimationSource& source_;
    std::span<const ClipSection> sections_;
    Skeleton skeleton_;
    std::vector<int> fixed_; ///< The rig's meshes that the source has, and whose topology is fixed.
    std::vector<Candidate> candidates_;
    float candidatesError_ = 0; ///< The budget that they were found for.
};

} // namespace rigkiln::compact
