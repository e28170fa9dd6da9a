#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace rigkiln {

/// The number of evenly spaced frames that sample `duration` seconds at `fps` or a little more, both ends included.
[[nodiscard]] inline std::int64_t frameCountFor(float duration, float fps) {
    const double intervals = std::min(double{duration} * fps, 1e15);
    // Durations are floats, so a whole number of frames may come out a hair over, and must not gain a frame.
    const double noise = 1e-3 + 5e-7 * intervals;
    return std::max<std::int64_t>(2, static_cast<std::int64_t>(std::ceil(intervals - noise)) + 1);
}

/// The time of one of those frames, in seconds from the first.
[[nodiscard]] inline float frameTime(int frame, int frameCount, float duration) {
    return static_cast<float>(double{duration} * frame / (frameCount - 1));
}

} // namespace rigkiln
