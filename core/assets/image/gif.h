#pragma once

#include "core/assets/image/palette.h"

namespace rigkiln {

/// Browsers slow down a GIF whose frames last less than two hundredths of a second.
inline constexpr double maxGifRate = 50;

/// Encodes a GIF89a that loops for ever, a frame at a time. The file is `header`, each `frame`, and `trailer`.
class GifEncoder {
public:
    struct Settings {
        glm::ivec2 size{1};
        double rate = 25;         ///< Frames a second, at most maxGifRate.
        bool transparent = false; ///< Leaves out the pixels that are less than half opaque.
    };

    GifEncoder(const Settings& settings, Palette palette);

    [[nodiscard]] QByteArray header() const;
    /// Encodes the next picture, which must have the settings' size. Of an opaque one it stores only what has changed.
    [[nodiscard]] QByteArray frame(const QImage& picture);
    [[nodiscard]] static QByteArray trailer() { return ";"; }

private:
    Settings settings_;
    Palette palette_;
    OrderedDither dither_;
    std::vector<std::uint8_t> shown_; ///< The indices that the frames so far leave on the screen.
    int frames_ = 0;
};

} // namespace rigkiln
