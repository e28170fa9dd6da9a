#include "core/assets/image/gif.h"

#include <QRect>

#include <algorithm>
#include <cmath>

namespace rigkiln {
namespace {

QByteArray gifBytes(std::initializer_list<int> values) {
    QByteArray bytes;
    for (const int value : values) {
        bytes += static_cast<char>(value);
    }
    return bytes;
}

QByteArray gifWords(std::initializer_list<int> values) {
    QByteArray bytes;
    for (const int value : values) {
        bytes += gifBytes({value & 0xff, value >> 8});
    }
    return bytes;
}

/// Lempel, Ziv and Welch's compression as GIF has it: codes of 9 to 12 bits, with the lowest bit first.
class GifLzw {
public:
    [[nodiscard]] QByteArray compress(std::span<const std::uint8_t> indices) {
        put(clearCode);
        std::uint32_t prefix = indices[0];
        for (const std::uint8_t index : indices.subspan(1)) {
            const std::uint32_t key = prefix << 8 | index;
            std::uint32_t& slot = slotOf(key);
            if (slot != 0) {
                prefix = slot & maxCode;
                continue;
            }
            put(prefix);
            prefix = index;
            if (next_ <= maxCode) {
                slot = key << 12 | next_;
                takeCode();
            } else {
                put(clearCode);
                std::ranges::fill(table_, 0U);
                next_ = endCode + 1;
                width_ = 9;
            }
        }
        put(prefix);
        takeCode(); // The decoder makes an entry after the last code too, which may widen the next.
        put(endCode);
        return count_ > 0 ? packed_ + static_cast<char>(bits_) : packed_;
    }

private:
    static constexpr std::uint32_t clearCode = 256;
    static constexpr std::uint32_t endCode = 257;
    static constexpr std::uint32_t maxCode = 4095;
    static constexpr int tableBits = 14;

    /// The slot that holds a string's key above its code, or the empty one where that belongs.
    [[nodiscard]] std::uint32_t& slotOf(std::uint32_t key) {
        std::size_t at = key * 0x9e3779b1U >> (32 - tableBits);
        while (table_[at] != 0 && table_[at] >> 12 != key) {
            at = (at + 1) % table_.size();
        }
        return table_[at];
    }

    void takeCode() {
        if (next_ == 1U << width_ && width_ < 12) {
            ++width_;
        }
        ++next_;
    }

    void put(std::uint32_t code) {
        bits_ |= code << count_;
        for (count_ += width_; count_ >= 8; count_ -= 8) {
            packed_ += static_cast<char>(bits_ & 0xff);
            bits_ >>= 8;
        }
    }

    std::vector<std::uint32_t> table_ = std::vector<std::uint32_t>(std::size_t{1} << tableBits);
    std::uint32_t next_ = endCode + 1;
    int width_ = 9;
    std::uint32_t bits_ = 0;
    int count_ = 0;
    QByteArray packed_;
};

QByteArray inSubBlocks(QByteArrayView data) {
    constexpr qsizetype longest = 255;
    QByteArray blocks;
    for (qsizetype at = 0; at < data.size(); at += longest) {
        const QByteArrayView block = data.mid(at, longest);
        blocks.append(static_cast<char>(block.size())).append(block);
    }
    return blocks + '\0';
}

/// The box around the pixels that are drawn. A frame cannot be empty, so with none it is the first pixel.
QRect drawnBox(std::span<const std::uint8_t> indices, glm::ivec2 size) {
    glm::ivec2 low = size;
    glm::ivec2 high(-1);
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) {
            if (indices[y * size.x + x] != clearIndex) {
                low = glm::min(low, glm::ivec2(x, y));
                high = glm::max(high, glm::ivec2(x, y));
            }
        }
    }
    return high.x < 0 ? QRect(0, 0, 1, 1) : QRect(QPoint(low.x, low.y), QPoint(high.x, high.y));
}

} // namespace

GifEncoder::GifEncoder(const Settings& settings, Palette palette)
    : settings_(settings), palette_(std::move(palette)), dither_(palette_) {}

QByteArray GifEncoder::header() const {
    constexpr int tableOf256Colours = 0xf7;
    QByteArray bytes = "GIF89a" + gifWords({settings_.size.x, settings_.size.y}) +
                       gifBytes({tableOf256Colours, settings_.transparent ? clearIndex : 0, 0});
    for (std::size_t i = 0; i <= clearIndex; ++i) {
        const glm::u8vec3 colour = i < palette_.size() ? palette_[i] : glm::u8vec3(0);
        bytes += gifBytes({colour.r, colour.g, colour.b});
    }
    return bytes + gifBytes({'!', 0xff, 11}) + "NETSCAPE2.0" + inSubBlocks(gifBytes({1, 0, 0}));
}

QByteArray GifEncoder::frame(const QImage& picture) {
    std::vector<std::uint8_t> indices = dither_.indicesOf(picture);
    QRect box = picture.rect();
    const bool isChange = !shown_.empty();
    if (isChange) {
        for (auto [index, shown] : std::views::zip(indices, shown_)) {
            index = std::exchange(shown, index) == index ? clearIndex : index;
        }
        box = drawnBox(indices, settings_.size);
    } else if (!settings_.transparent) {
        shown_ = indices;
    }
    std::vector<std::uint8_t> stored;
    for (int y = box.top(); y <= box.bottom(); ++y) {
        stored.append_range(std::span(indices).subspan(y * settings_.size.x + box.left(), box.width()));
    }

    // Each frame ends at the hundredth of a second that is nearest its true end, so that rounding never adds up.
    const auto endOf = [this](int frames) { return std::round(100 * frames / settings_.rate); };
    ++frames_;
    const auto delay = static_cast<int>(std::clamp(endOf(frames_) - endOf(frames_ - 1), 2.0, 65'535.0));
    constexpr int keep = 1 << 2;
    constexpr int wipe = 2 << 2;
    const int flags = (settings_.transparent ? wipe : keep) | (settings_.transparent || isChange ? 1 : 0);
    return gifBytes({'!', 0xf9, 4, flags}) + gifWords({delay}) + gifBytes({clearIndex, 0, ','}) +
           gifWords({box.left(), box.top(), box.width(), box.height()}) + gifBytes({0, 8}) +
           inSubBlocks(GifLzw().compress(stored));
}

} // namespace rigkiln
