#pragma once

#include "core/assets/formats/labs/layout.h"
#include "core/baking/verify/verify.h"

namespace rigkiln {

/// What a check of a Labs export found.
struct LabsVerification {
    labs::Mode mode = labs::Mode::Soft;
    int frames = 0;
    std::int64_t vertices = 0;
    std::vector<Finding> faults;
    std::vector<Finding> warnings;
    std::optional<float> distance; ///< How far its frames are from the rig, if it was held against one.
};

/// Checks the files of NAME_data.json. With a rig, it holds each frame against the clip that it says it was made of,
/// or else against the first.
[[nodiscard]] Result<LabsVerification> verifyLabs(const Path& dataFile, const ReferenceRig& reference = {},
                                                  const Progress& progress = {});

} // namespace rigkiln
