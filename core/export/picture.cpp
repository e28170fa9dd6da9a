#include "core/export/picture.h"

#include "core/base/maths.h"
#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/export/exr.h"
#include "core/export/png.h"
#include <QImageReader>

namespace rigkiln {

Result<std::unique_ptr<RowReader>> PictureFiles::open(const Path& file) {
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

Result<glm::ivec2> pictureSize(const Path& file) {
    if (const QSize size = extensionOf(file) == ".png" ? QImageReader(toQString(file), "png").size() : QSize();
        size.isValid()) {
        return glm::ivec2(size.width(), size.height());
    }
    return PictureFiles().open(file).transform([](const auto& reader) { return reader->size(); });
}

Result<Picture> readPicture(const Path& file, int channels) {
    RK_TRY(reader, PictureFiles().open(file));
    RK_CHECK(checkMemory(std::int64_t{4} * channels * reader->size().x * reader->size().y, "reading " + toText(file),
                         "bake it with a lower maximum size"));
    Picture picture(reader->size(), channels);
    std::vector<float*> rows(channels);
    for (int y = 0; y < picture.size().y; ++y) {
        std::ranges::generate(rows, [&, channel = 0]() mutable { return picture.row(y, channel++); });
        RK_CHECK(reader->read(y, rows));
    }
    return picture;
}

Result<> writePicture(const Path& file, const Picture& picture, VatFormat format) {
    if (isPng(format)) {
        return writeFile(file, encodeDataPng(picture, format));
    }
    const glm::ivec2 size = picture.size();
    std::vector<QByteArray> chunks(divideUp(size.y, exrChunkRows));
    parallelEach(chunks.size(), [&](std::size_t i) {
        const int top = static_cast<int>(i) * exrChunkRows;
        chunks[i] = encodeExrChunk([&](int row, int channel) { return picture.row(top + row, channel); }, {size.x, 1},
                                   std::min(exrChunkRows, size.y - top), format, picture.channels());
    });
    RK_TRY(writer, ExrWriter::create(file, size, format, picture.channels()));
    for (const QByteArray& chunk : chunks) {
        RK_CHECK(writer.append(chunk));
    }
    return writer.finish();
}

} // namespace rigkiln
