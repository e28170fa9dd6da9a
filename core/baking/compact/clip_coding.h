#pragma once

#include "core/baking/compact/track_model.h"
#include "core/playback/vat/compact_clips.h"

namespace rigkiln::compact {

/// All that is decided of a clip before its frames are: how its tracks are stored, and where its error is watched.
struct ClipCoding {
    const TrackModel& model;
    const ClipSection& section;
    Allowances allowances;
    std::vector<float> keys;
    std::vector<float> times;      ///< The keys, and points between them at 120 a second or more.
    std::vector<glm::vec3> pivots; ///< The point of each bone whose path is stored, as rounded.
    std::vector<int> witnesses;
    ClipWriter writer;
    bool isSampled = false;        ///< The source is known only at `times`, so frames lie there and are measured there.
    bool keepsEverySample = false; ///< It has a frame at each of those, for what the search does not measure.
};

/// The model and the section must outlive the result.
[[nodiscard]] Result<ClipCoding> chooseCoding(const TrackModel& model, const ClipSection& section,
                                              const Allowances& allowances, const Progress& progress);

} // namespace rigkiln::compact
