#include "core/assets/image/png.h"

#include "core/assets/image/deflate.h"
#include "core/base/digest.h"
#include "core/base/parallel.h"
#include "core/base/views.h"

#include <QImageReader>
#include <QtEndian>

namespace rigkiln {

namespace {

QByteArray bigEndianWord(qsizetype value) {
    const quint32_be stored(static_cast<quint32>(value));
    return {reinterpret_cast<const char*>(&stored), sizeof(stored)};
}

QByteArray chunk(const char* type, QByteArrayView content) {
    const QByteArray body = type + content.toByteArray();
    return bigEndianWord(content.size()) + body + bigEndianWord(crc32Of(body));
}

/// A row with the filter "Sub": each byte less that of the texel to its left.
void filterRow(const FloatImage& image, int y, int bytes, std::span<std::uint8_t> out) {
    out[0] = 1;
    const float maximum = bytes == 1 ? 255 : 65535;
    for (int channel = 0; channel < 3; ++channel) {
        const float* values = image.row(y, channel);
        long left = 0;
        for (int x = 0; x < image.size().x; ++x) {
            const long value = std::lrint(std::clamp(values[x], 0.0f, 1.0f) * maximum);
            std::uint8_t* at = &out[1 + (3 * x + channel) * bytes];
            at[0] = static_cast<std::uint8_t>((value >> 8) - (left >> 8));
            at[bytes - 1] = static_cast<std::uint8_t>(value - left);
            left = value;
        }
    }
}

enum class ColourType : char { Rgb = 2, Rgba = 6 };

QByteArray pngFile(glm::ivec2 size, int bits, ColourType type, std::span<const std::uint8_t> filtered) {
    const QByteArray header = bigEndianWord(size.x) + bigEndianWord(size.y) + static_cast<char>(bits) +
                              static_cast<char>(type) + QByteArray(3, 0);
    QByteArray file = "\x89PNG\r\n\x1a\n" + chunk("IHDR", header);
    const QByteArray packed = deflateWithSearch(filtered);
    constexpr qsizetype longestChunk = 1 << 20;
    for (qsizetype at = 0; at < packed.size(); at += longestChunk) {
        file += chunk("IDAT", QByteArrayView(packed).mid(at, longestChunk));
    }
    return file + chunk("IEND", {});
}

class PngRows final : public RowReader {
public:
    explicit PngRows(std::shared_ptr<const QImage> image) : image_(std::move(image)) {}

    [[nodiscard]] glm::ivec2 size() const override { return {image_->width(), image_->height()}; }
    [[nodiscard]] PixelFormat format() const override {
        return image_->depth() == 64 ? PixelFormat::Png16 : PixelFormat::Png8;
    }

    Result<> read(int y, std::span<float* const> channels) override {
        if (format() == PixelFormat::Png16) {
            split<std::uint16_t>(y, channels);
        } else {
            split<std::uint8_t>(y, channels);
        }
        return {};
    }

private:
    template <class Channel>
    void split(int y, std::span<float* const> channels) const {
        const std::span row(reinterpret_cast<const Channel*>(image_->constScanLine(y)), 4 * image_->width());
        for (std::size_t channel = 0; channel < channels.size(); ++channel) {
            for (std::size_t x = 0; x < row.size() / 4; ++x) {
                channels[channel][x] = static_cast<float>(row[4 * x + channel]) / std::numeric_limits<Channel>::max();
            }
        }
    }

    std::shared_ptr<const QImage> image_;
};

} // namespace

QByteArray encodeDataPng(const FloatImage& image, PixelFormat format) {
    const int bytes = channelBytes(format);
    const std::size_t rowBytes = 1 + std::size_t{3} * bytes * image.size().x;
    std::vector<std::uint8_t> filtered(rowBytes * image.size().y);
    parallelEach(image.size().y, [&](std::size_t y) {
        filterRow(image, static_cast<int>(y), bytes, std::span(filtered).subspan(y * rowBytes, rowBytes));
    });
    return pngFile(image.size(), 8 * bytes, ColourType::Rgb, filtered);
}

QByteArray encodeDataPng(std::span<const std::uint32_t> texels, int width) {
    std::vector<std::uint8_t> rows;
    for (const auto row : chunks(texels, width)) {
        rows.push_back(0); // The row has no filter.
        for (const std::uint32_t texel : row) {
            rows.append_range(std::bit_cast<std::array<std::uint8_t, 4>>(quint32_le(texel)));
        }
    }
    return pngFile({width, texels.size() / width}, 8, ColourType::Rgba, rows);
}

Result<QImage> decodeDataPng(const Path& file) {
    QImageReader reader(toQString(file), "png");
    const QSize size = reader.size();
    if (std::max(size.width(), size.height()) > maxTextureSize) {
        return fail("{}: it is {} x {}, and a texture may be {} across at most", toText(file), size.width(),
                    size.height(), maxTextureSize);
    }
    const auto mebibytes = static_cast<int>((std::int64_t{8} * size.width() * size.height() >> 20) + 1);
    QImageReader::setAllocationLimit(std::max(QImageReader::allocationLimit(), mebibytes));
    QImage image = reader.read();
    if (image.isNull()) {
        return fail("{}: it is damaged, or not a PNG: {}", toText(file), reader.errorString().toStdString());
    }
    image.convertTo(image.depth() == 64 ? QImage::Format_RGBA64 : QImage::Format_RGBA8888);
    return image;
}

std::unique_ptr<RowReader> rowsOf(std::shared_ptr<const QImage> decoded) {
    return std::make_unique<PngRows>(std::move(decoded));
}

} // namespace rigkiln
