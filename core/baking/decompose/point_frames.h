#pragma once

#include "core/assets/rig/cache.h"

namespace rigkiln {

/// Points that move through frames, which are read as they are needed.
struct PointFrames {
    int pointCount = 0;
    int frameCount = 0;
    /// Gives a frame's positions and normals, and its velocities if it has any. It is called from many threads.
    std::function<Result<CacheSample>(int frame)> read;

    /// The same frames with only these points, in this order.
    [[nodiscard]] PointFrames only(std::vector<std::uint32_t> points) const {
        const auto count = static_cast<int>(points.size());
        return {count, frameCount, [all = read, kept = std::move(points)](int frame) {
                    return all(frame).transform([&](const CacheSample& whole) {
                        CacheSample part;
                        for (const auto stream :
                             {&CacheSample::positions, &CacheSample::normals, &CacheSample::velocities}) {
                            (part.*stream).resize((whole.*stream).empty() ? 0 : kept.size());
                            std::ranges::transform(std::span(kept).first((part.*stream).size()), (part.*stream).begin(),
                                                   [&](std::uint32_t point) { return (whole.*stream)[point]; });
                        }
                        return part;
                    });
                }};
    }
};

/// Up to `wanted` numbers below `count`, spread evenly from the first to the last.
[[nodiscard]] inline std::vector<std::uint32_t> spreadOver(std::int64_t count, std::int64_t wanted) {
    std::vector<std::uint32_t> numbers(std::min(count, wanted));
    for (std::int64_t i = 1; i < std::ssize(numbers); ++i) {
        numbers[i] = static_cast<std::uint32_t>(i * (count - 1) / (std::ssize(numbers) - 1));
    }
    return numbers;
}

} // namespace rigkiln
