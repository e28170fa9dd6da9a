#pragma once

#include <glm/glm.hpp>

#include <QImage>

#include <span>
#include <vector>

namespace rigkiln {

/// Up to 255 colours in sRGB, which leaves an index free for pixels that are not drawn.
using Palette = std::vector<glm::u8vec3>;

inline constexpr std::size_t maxPaletteColours = 255;
inline constexpr std::uint8_t clearIndex = 255; ///< The index of a pixel that is less than half opaque.

/// Chooses colours for pictures that are like `samples`: it splits the cluster of most variance until there are enough,
/// and then moves their means by Lloyd's method. If the samples have few enough colours, it gives exactly those.
[[nodiscard]] Palette choosePalette(std::span<const QImage> samples);

/// Turns pictures into a palette's indices. Each colour is a mix of two of the palette's, laid out by Bayer's matrix.
/// So an index depends only on the pixel's colour and place, and what is still in an animation stays still.
class OrderedDither {
public:
    /// The palette must not be empty.
    explicit OrderedDither(const Palette& palette);

    /// The picture's indices, row by row.
    [[nodiscard]] std::vector<std::uint8_t> indicesOf(const QImage& picture);

private:
    struct Mix {
        QRgb colour = 0; ///< The opaque colour that is mixed, or 0 in an empty slot.
        std::uint8_t first = 0;
        std::uint8_t second = 0;
        std::uint8_t weight = 0; ///< The pixels of 64 that take the second.
    };

    [[nodiscard]] Mix mixFor(QRgb colour) const;

    std::vector<glm::vec3> points_; ///< The palette, scaled so that distances are about as they look.
    std::vector<Mix> cache_;
};

} // namespace rigkiln
