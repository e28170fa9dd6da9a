#pragma once

#include "core/base/names.h"

#include <vector>

namespace rigkiln {

enum class VatFormat { Exr16, Exr32 };
inline constexpr Names<VatFormat, 2> vatFormats{{"exr16", "exr32"}};

/// Bytes in one channel of a texel.
[[nodiscard]] constexpr int channelBytes(VatFormat format) {
    return format == VatFormat::Exr16 ? 2 : 4;
}

enum class Switch { Auto, On, Off };
inline constexpr Names<Switch, 3> switches{{"auto", "on", "off"}};

struct BakeSettings {
    static constexpr float mostFps = 1000;
    static constexpr int smallestSize = 16;
    static constexpr int largestSize = 16384;

    float fps = 24;
    VatFormat format = VatFormat::Exr16;
    int maxSize = 4096;             ///< The most texels across or down a page.
    Switch tangents = Switch::Auto; ///< Auto bakes them where a material has a normal map.
    std::vector<std::string> clips; ///< Labels; none means all.

    bool operator==(const BakeSettings&) const = default;
};

/// Names the first setting that is out of range.
[[nodiscard]] inline Result<> validate(const BakeSettings& settings) {
    if (!(settings.fps > 0 && settings.fps <= BakeSettings::mostFps)) {
        return fail("fps is {}; it must be above 0 and at most {}", settings.fps, BakeSettings::mostFps);
    }
    if (settings.maxSize < BakeSettings::smallestSize || settings.maxSize > BakeSettings::largestSize) {
        return fail("the maximum size is {}; it must be from {} to {}", settings.maxSize, BakeSettings::smallestSize,
                    BakeSettings::largestSize);
    }
    return {};
}

} // namespace rigkiln
