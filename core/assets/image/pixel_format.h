#pragma once

#include "core/base/names.h"

namespace rigkiln {

/// The most texels across or down a texture of data.
inline constexpr int maxTextureSize = 16384;

enum class PixelFormat { Exr16, Exr32, Png16, Png8 };
inline constexpr Names<PixelFormat, 4> pixelFormats{{"exr16", "exr32", "png16", "png8"}};

/// The number of bytes in one channel of a texel.
[[nodiscard]] constexpr int channelBytes(PixelFormat format) {
    return std::array{2, 4, 2, 1}[static_cast<int>(format)];
}

[[nodiscard]] constexpr bool isPng(PixelFormat format) {
    return format == PixelFormat::Png16 || format == PixelFormat::Png8;
}

} // namespace rigkiln
