#pragma once

#include <QImage>

#include <cstdint>

namespace rigkiln {

/// How two pictures differ. A pixel's error is that of its worst channel, out of 255.
struct PixelDifference {
    /// Devices filter and round with fewer bits than the CPU; that stays under this error.
    static constexpr int visibleError = 8;
    /// The share of the subject's pixels that may differ visibly: those whose centres lie on an edge, of which a
    /// distant crowd has half a per cent.
    static constexpr double allowedShare = 0.01;
    /// An error just short of visible, all over the picture, is a fault too.
    static constexpr double allowedRms = 2;

    std::int64_t subjectPixels = 0; ///< Those that the meshes cover.
    std::int64_t differing = 0;     ///< With an error over visibleError.
    int worst = 0;
    double rms = 0; ///< Over all pixels and channels.

    /// Pictures with no subject prove nothing, and do not agree.
    [[nodiscard]] bool agrees() const;
};

/// Both pictures are RGBX8888 of one size.
[[nodiscard]] PixelDifference comparePixels(const QImage& a, const QImage& b, std::int64_t subjectPixels);

/// `a` dimmed to grey, with the pixels that differ visibly in red and smaller errors in blue.
[[nodiscard]] QImage differencePicture(const QImage& a, const QImage& b);

} // namespace rigkiln
