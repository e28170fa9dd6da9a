#include "core/documents/export/gif_writer.h"

#include <QFile>

namespace rigkiln {
namespace {

class GifWriter final : public FrameWriter {
public:
    GifWriter(StagedFile staged, GifEncoder encoder)
        : staged_(std::move(staged)), encoder_(std::move(encoder)), draft_(staged_.draft()) {}

    [[nodiscard]] Result<> start() {
        return draft_.open(QIODevice::WriteOnly | QIODevice::Unbuffered) ? append(encoder_.header()) : failure();
    }

    Result<> add(const QImage& picture, const Progress& /*progress*/) override {
        return append(encoder_.frame(picture));
    }

    Result<> finish(const Progress& /*progress*/) override {
        RK_CHECK(append(GifEncoder::trailer()));
        draft_.close();
        return staged_.commit();
    }

private:
    [[nodiscard]] Result<> failure() const {
        return fail("{}: cannot write it: {}", toText(staged_.file()), draft_.errorString().toStdString());
    }

    [[nodiscard]] Result<> append(const QByteArray& bytes) { return writeAll(draft_, bytes) ? Result<>() : failure(); }

    StagedFile staged_;
    GifEncoder encoder_;
    QFile draft_;
};

} // namespace

OpenWriter writeGif(const Path& file, GifEncoder encoder) {
    RK_TRY(staged, StagedFile::begin(file));
    auto writer = std::make_unique<GifWriter>(std::move(staged), std::move(encoder));
    RK_CHECK(writer->start());
    return writer;
}

} // namespace rigkiln
