#pragma once

#include "core/export/stored_bake.h"

namespace rigkiln {

/// What a check of a bake's files found.
struct Verification {
    std::vector<Finding> faults;   ///< Likeliest first; none if it is sound.
    std::vector<Finding> warnings; ///< What may be harmless.
    std::vector<ClipError> errors; ///< For each clip, where it could be held against a rig.
    std::vector<std::string>
        leftOut; ///< The parts of that rig which the bake does not hold, so that they were not checked.
};

/// The rig that a bake should play as.
struct Against {
    const Rig* rig = nullptr;
    std::shared_ptr<const Cloth> cloth;
    float maxError = 0; ///< World units; 0 allows any error between the frames.
};

/// Diagnoses the files, and with a rig, holds every vertex of every frame against it, and between the frames too.
[[nodiscard]] Result<Verification> verifyBake(const StoredBake& bake, const Against& against = {},
                                              const Progress& progress = {});

/// The faults that explain why a bake of ours cannot be opened: its files that are missing or changed.
[[nodiscard]] std::vector<Finding> findChangedFiles(const Path& file);

/// For each clip, how far from the rig a sound bake's bones leave its frames, before any rounding; zero without bones.
[[nodiscard]] std::vector<float> lossOfBones(VatShape shape, const Deformer& deformer, std::span<const Take> takes);

/// Clips whose frames are further off than their format explains, or whose error is over `maxError`, if that is set.
[[nodiscard]] std::vector<Finding> findErrorFaults(const StoredBake& bake, std::span<const ClipError> errors,
                                                   std::span<const float> losses, float maxError);

/// The files that describe the bakes at `path`: itself, those of the bake that it belongs to, or all in and under a
/// folder. It includes those that should be there and are not, and folders that cannot be read, so that opening them
/// reports it.
[[nodiscard]] Result<std::vector<Path>> findBakes(const Path& path);

} // namespace rigkiln
