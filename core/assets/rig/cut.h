#pragma once

#include "core/assets/rig/rig.h"
#include "core/base/result.h"

namespace rigkiln {

/// Frames of a clip that become a clip of their own.
struct ClipCut {
    std::string name;
    std::string clip; ///< The label of the clip that is cut; empty for the first.
    // A cache's frames are its samples, counted from 0. Another clip has 24 a second.
    int first = 0;
    int last = 0;

    bool operator==(const ClipCut&) const = default;
};

/// The time of each of a clip's frames as cuts number them, in seconds.
[[nodiscard]] std::vector<float> cutFrameTimes(const Clip& clip);

/// Replaces each clip that is cut with its cuts. Fails, with `rig` unchanged, on a cut that does not fit its clip.
[[nodiscard]] Result<> cutClips(Rig& rig, std::span<const ClipCut> cuts);

/// Plays the caches whose files state no rate at `fps` frames a second. Fails if the rig has none.
[[nodiscard]] Result<> setSourceFps(Rig& rig, float fps);

} // namespace rigkiln
