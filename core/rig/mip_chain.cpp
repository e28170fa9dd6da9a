#include "core/rig/mip_chain.h"

#include "core/base/parallel.h"
#include "core/base/srgb.h"

#include <QBuffer>
#include <QImageReader>

namespace rigkiln {
namespace {

/// Every device that Rigkiln draws on takes textures of this size.
constexpr int largestLevel = 8192;

QImage halved(const QImage& image, bool srgb) {
    QImage half(std::max(1, image.width() / 2), std::max(1, image.height() / 2), QImage::Format_RGBA8888);
    uchar* const pixels = half.bits();
    parallelRuns(half.height(), 32, [&](std::size_t begin, std::size_t end) {
        for (auto y = static_cast<int>(begin); y < static_cast<int>(end); ++y) {
            const uchar* upper = image.constScanLine(2 * y);
            const uchar* lower = image.constScanLine(std::min(2 * y + 1, image.height() - 1));
            const int right = image.width() > 1 ? 4 : 0;
            for (int byte = 0; byte < 4 * half.width(); ++byte) {
                const int at = 8 * (byte / 4) + byte % 4;
                const bool encoded = srgb && byte % 4 != 3;
                const std::array<float, 256>& value = byteValues(encoded);
                const float mean =
                    (value[upper[at]] + value[upper[at + right]] + value[lower[at]] + value[lower[at + right]]) / 4;
                pixels[y * half.bytesPerLine() + byte] = toByte(encoded ? linearToSrgb(mean) : mean);
            }
        }
    });
    return half;
}

} // namespace

Result<QImage> decodeImage(const Texture& texture) {
    // TGA has no signature, so it is tried by name once nothing else has answered.
    for (const char* format : {"", "tga"}) {
        QBuffer buffer;
        buffer.setData(texture.encoded);
        QImageReader reader(&buffer, format);
        if (QImage image = reader.read(); !image.isNull()) {
            return image.convertToFormat(QImage::Format_RGBA8888);
        }
    }
    return fail("texture \"{}\" is damaged, too large, or in a format that Rigkiln cannot decode", texture.name);
}

Result<MipChain> makeMipChain(const Texture& texture) {
    RK_TRY(image, decodeImage(texture));
    while (std::max(image.width(), image.height()) > largestLevel) {
        image = halved(image, texture.srgb);
    }
    MipChain levels{image};
    while (levels.back().width() > 1 || levels.back().height() > 1) {
        levels.push_back(halved(levels.back(), texture.srgb));
    }
    return levels;
}

QByteArray encodePng(const QImage& image) {
    QBuffer buffer;
    image.save(&buffer, "png");
    return buffer.data();
}

} // namespace rigkiln
