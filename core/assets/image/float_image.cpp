#include "core/assets/image/float_image.h"

#include "core/assets/image/exr.h"
#include "core/assets/image/png.h"
#include "core/base/maths.h"
#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/base/views.h"

#include <QImageReader>

namespace rigkiln {

Result<std::unique_ptr<RowReader>> ImageFiles::open(const Path& file) {
    RK_CHECK(checkReadable(file));
    if (extensionOf(file) != ".png") {
        return openExr(file);
    }
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<const QImage> image = decoded_[file].lock();
    if (!image) {
        RK_TRY(decoded, decodeDataPng(file));
        decoded_[file] = image = std::make_shared<QImage>(std::move(decoded));
    }
    return rowsOf(std::move(image));
}

Result<glm::ivec2> imageSize(const Path& file) {
    if (const QSize size = extensionOf(file) == ".png" ? QImageReader(toQString(file), "png").size() : QSize();
        size.isValid()) {
        return glm::ivec2(size.width(), size.height());
    }
    return ImageFiles().open(file).transform([](const auto& reader) { return reader->size(); });
}

Result<FloatImage> readImage(const Path& file, int channels) {
    RK_TRY(reader, ImageFiles().open(file));
    RK_CHECK(checkMemory(std::int64_t{4} * channels * reader->size().x * reader->size().y, "reading " + toText(file),
                         "bake it with a lower maximum size"));
    FloatImage image(reader->size(), channels);
    std::vector<float*> rows(channels);
    for (int y = 0; y < image.size().y; ++y) {
        std::ranges::generate(rows, [&, channel = 0]() mutable { return image.row(y, channel++); });
        RK_CHECK(reader->read(y, rows));
    }
    return image;
}

Result<> writeImage(const Path& file, const FloatImage& image, PixelFormat format) {
    if (isPng(format)) {
        return writeFile(file, encodeDataPng(image, format));
    }
    const glm::ivec2 size = image.size();
    std::vector<QByteArray> chunks(divideUp(size.y, exrChunkRows));
    parallelEach(chunks.size(), [&](std::size_t i) {
        const int top = static_cast<int>(i) * exrChunkRows;
        chunks[i] = encodeExrChunk([&](int row, int channel) { return image.row(top + row, channel); }, size.x, 1,
                                   std::min(exrChunkRows, size.y - top), format, image.channels());
    });
    RK_TRY(writer, ExrWriter::create(file, size, format, image.channels()));
    for (const QByteArray& chunk : chunks) {
        RK_CHECK(writer.append(chunk));
    }
    return writer.finish();
}

} // namespace rigkiln
