#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

namespace rigkiln {

[[nodiscard]] inline float srgbToLinear(float value) {
    return value <= 0.04045f ? value / 12.92f : std::pow((value + 0.055f) / 1.055f, 2.4f);
}

[[nodiscard]] inline float linearToSrgb(float value) {
    return value <= 0.0031308f ? value * 12.92f : 1.055f * std::pow(value, 1 / 2.4f) - 0.055f;
}

/// Converts a value from 0 to 1 to the nearest byte. NaN gives 0.
[[nodiscard]] inline std::uint8_t toByte(float value) {
    return value > 0 ? static_cast<std::uint8_t>(std::lrint(std::min(value, 1.0f) * 255)) : 0;
}

/// The linear value of each byte, read as sRGB or as it is.
[[nodiscard]] inline const std::array<float, 256>& byteValues(bool srgb) {
    static const auto tables = [] {
        std::array<std::array<float, 256>, 2> made{};
        for (int i = 0; i < 256; ++i) {
            made[0][i] = static_cast<float>(i) / 255;
            made[1][i] = srgbToLinear(made[0][i]);
        }
        return made;
    }();
    return tables[srgb ? 1 : 0];
}

} // namespace rigkiln
