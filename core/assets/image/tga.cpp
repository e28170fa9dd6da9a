#include "core/assets/image/tga.h"

#include <QtEndian>

#include <algorithm>
#include <optional>
#include <vector>

namespace rigkiln {
namespace {

/// The 18 bytes that a TGA starts with.
struct TgaHeader {
    static constexpr int length = 18;
    enum class Kind { Palette = 1, Colours, Greys };

    Kind kind = Kind::Colours;
    bool hasRuns = false;
    int idBytes = 0;
    int firstEntry = 0; ///< The index of the palette's first entry.
    int entryCount = 0;
    int entryBytes = 0;
    QSize size;
    int pixelBytes = 0;
    Qt::Orientations flips; ///< What turns the stored order into rows from the top left.
};

/// TGA has no signature, so it is known by a header whose fields fit together.
std::optional<TgaHeader> readTgaHeader(QByteArrayView bytes) {
    if (bytes.size() < TgaHeader::length) {
        return std::nullopt;
    }
    const auto byte = [&](int at) { return static_cast<uchar>(bytes[at]); };
    const auto shortAt = [&](int at) { return qFromLittleEndian<quint16>(bytes.data() + at); };
    const auto isColourDepth = [](int bits) { return bits == 15 || bits == 16 || bits == 24 || bits == 32; };
    const bool hasPalette = byte(1) == 1;
    const int type = byte(2) & ~8;
    const int bits = byte(16);
    const bool fits =
        (type == 1 && hasPalette && bits == 8) || (type == 2 && isColourDepth(bits)) || (type == 3 && bits == 8);
    if (!fits || byte(1) > 1 || (hasPalette && !isColourDepth(byte(7)))) {
        return std::nullopt;
    }
    return TgaHeader{.kind = static_cast<TgaHeader::Kind>(type),
                     .hasRuns = (byte(2) & 8) != 0,
                     .idBytes = byte(0),
                     .firstEntry = shortAt(3),
                     .entryCount = hasPalette ? shortAt(5) : 0,
                     .entryBytes = (byte(7) + 1) / 8,
                     .size = {shortAt(12), shortAt(14)},
                     .pixelBytes = (bits + 1) / 8,
                     .flips = Qt::Orientations()
                                  .setFlag(Qt::Horizontal, (byte(17) & 0x10) != 0)
                                  .setFlag(Qt::Vertical, (byte(17) & 0x20) == 0)};
}

/// A grey of one byte, five bits of each colour in two, or blue, green, red and any alpha.
QRgb tgaColour(QByteArrayView pixel) {
    const auto byte = [&](int at) { return static_cast<uchar>(pixel[at]); };
    if (pixel.size() == 1) {
        return qRgb(byte(0), byte(0), byte(0));
    }
    if (pixel.size() == 2) {
        const auto channel = [&](int shift) { return ((byte(0) | byte(1) << 8) >> shift & 31) * 255 / 31; };
        return qRgb(channel(10), channel(5), channel(0));
    }
    return qRgba(byte(2), byte(1), byte(0), pixel.size() == 4 ? byte(3) : 255);
}

/// The pixels in their stored order, or too few if the file is cut short.
std::vector<QRgb> readTgaPixels(const TgaHeader& header, QByteArrayView rest, std::size_t count) {
    const auto take = [&](int length) {
        const QByteArrayView taken = rest.left(length);
        rest = rest.mid(length);
        return taken;
    };
    take(header.idBytes);
    std::vector<QRgb> palette(header.firstEntry);
    for (int entry = 0; entry < header.entryCount && rest.size() >= header.entryBytes; ++entry) {
        palette.push_back(tgaColour(take(header.entryBytes)));
    }
    palette.resize(256);
    std::vector<QRgb> pixels;
    while (pixels.size() < count && rest.size() >= header.pixelBytes + (header.hasRuns ? 1 : 0)) {
        // A packet's first byte has its length less one, and in the top bit whether one pixel is repeated.
        const int packet = header.hasRuns ? static_cast<uchar>(take(1)[0]) : 0;
        const int length = (packet & 127) + 1;
        const bool isRun = packet >= 128;
        for (int i = 0; i < (isRun ? 1 : length) && rest.size() >= header.pixelBytes; ++i) {
            const QByteArrayView pixel = take(header.pixelBytes);
            pixels.insert(pixels.end(), isRun ? length : 1,
                          header.kind == TgaHeader::Kind::Palette ? palette[static_cast<uchar>(pixel[0])]
                                                                  : tgaColour(pixel));
        }
    }
    return pixels;
}

} // namespace

QSize tgaSize(QByteArrayView bytes) {
    return readTgaHeader(bytes).value_or(TgaHeader()).size;
}

QImage decodeTga(QByteArrayView bytes) {
    constexpr std::size_t maxPixels = std::size_t{8192} * 8192;
    const std::optional<TgaHeader> header = readTgaHeader(bytes);
    if (!header) {
        return {};
    }
    const std::size_t count = static_cast<std::size_t>(header->size.width()) * header->size.height();
    const std::vector<QRgb> pixels =
        readTgaPixels(*header, bytes.sliced(TgaHeader::length), count <= maxPixels ? count : 0);
    if (pixels.size() < count) {
        return {};
    }
    QImage image(header->size, QImage::Format_ARGB32);
    if (!image.isNull()) {
        // Some programs fill an alpha that they do not use with zeros.
        const QRgb opaque = std::ranges::all_of(pixels, [](QRgb pixel) { return qAlpha(pixel) == 0; }) ? 0xff000000 : 0;
        std::transform(pixels.data(), pixels.data() + count, reinterpret_cast<QRgb*>(image.bits()),
                       [opaque](QRgb pixel) { return pixel | opaque; });
    }
    return std::move(image).flipped(header->flips);
}

} // namespace rigkiln
