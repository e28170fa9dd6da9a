#pragma once

#include "core/baking/files/stored_bake.h"
#include "core/baking/sources/registry.h"

namespace rigkiln {

/// What a check of a bake's files found.
struct Verification {
    std::vector<Finding> faults;      ///< The faults, likeliest first; none if the bake is sound.
    std::vector<Finding> warnings;    ///< The findings that may be harmless.
    std::vector<ClipError> errors;    ///< Each clip's error, if the bake could be compared with a rig.
    std::vector<std::string> leftOut; ///< The rig's parts that the bake lacks, which were not checked.
};

/// The rig that a bake should play as.
struct ReferenceRig {
    const Rig* rig = nullptr;
    std::shared_ptr<const Cloth> cloth;
    float maxError = 0; ///< The limit in world units; 0 allows any error between the frames.
};

/// Diagnoses the files, and with a rig, holds every vertex of every frame against it, and between the frames too.
[[nodiscard]] Result<Verification> verifyBake(const StoredBake& bake, const ReferenceRig& reference = {},
                                              const Progress& progress = {});

/// The faults that explain why a bake of ours cannot be opened: its files that are missing or changed.
[[nodiscard]] std::vector<Finding> findChangedFiles(const Path& file);

/// For each clip, how far from the source the encoding leaves a sound bake's frames, before any rounding.
[[nodiscard]] Result<std::vector<float>> measureEncodingLoss(VatDescriptor descriptor, const AnimationSource& source,
                                                             std::span<const ClipSection> sections);

/// Clips whose frames are further off than their format explains, or whose error is over `maxError`, if that is set.
[[nodiscard]] std::vector<Finding> findErrorFaults(const StoredBake& bake, std::span<const ClipError> errors,
                                                   std::span<const float> losses, float maxError);

/// The files that describe the bakes at `path`: itself, those of the bake that it belongs to, or all in and under a
/// folder. It includes those that should be there and are not, and folders that cannot be read, so that opening them
/// reports it.
[[nodiscard]] Result<std::vector<Path>> findBakes(const Path& path);

} // namespace rigkiln
