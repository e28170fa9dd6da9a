#pragma once

#include "core/assets/rig/cache.h"
#include "core/base/spread.h"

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

} // namespace rigkiln
