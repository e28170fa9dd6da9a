#include "core/assets/image/deflate.h"
#include "core/assets/image/exr.h"
#include "core/assets/image/planes.h"
#include "core/base/aligned.h"

#include <openexr.h>

#include <QFile>

namespace rigkiln {
namespace {

/// A chunk that does not shrink is stored as it is, in its natural byte order.
QByteArray undoPrediction(std::span<const std::uint8_t> predicted) {
    const std::size_t half = predicted.size() / 2;
    QByteArray raw(std::ssize(predicted), Qt::Uninitialized);
    std::uint8_t value = 128;
    for (std::size_t i = 0; i < predicted.size(); ++i) {
        value = static_cast<std::uint8_t>(value + predicted[i] - 128);
        raw.data()[i < half ? 2 * i : 2 * (i - half) + 1] = static_cast<char>(value);
    }
    return raw;
}

} // namespace

QByteArray encodeExrChunk(const RowSource& source, int width, int rowsPerFrame, int rows, PixelFormat format,
                          int channels) {
    const std::size_t rowHalf = static_cast<std::size_t>(width) * channelBytes(format) / 2;
    const std::size_t half = rowHalf * channels * rows;
    thread_local AlignedArray<std::uint8_t> memory;
    memory.makeRoom(2 * half);
    const std::span predicted = memory.span().first(2 * half);

    // The format's own preparation: all even bytes, then all odd ones, each as its step from the last.
    std::uint8_t* even = predicted.data();
    for (int row = 0; row < rows; ++row) {
        for (int channel = channels - 1; channel >= 0;
             --channel, even += rowHalf) { // Channels are stored by name: A, B, G, R.
            splitBytes({source(row, channel), static_cast<std::size_t>(width)}, format, even, even + half);
        }
    }
    differenceBytes(predicted);
    const QByteArray packed = zlibCompress(predicted, rowHalf * channels * rowsPerFrame);
    return packed.size() < std::ssize(predicted) ? packed : undoPrediction(predicted);
}

struct ExrWriter::State {
    QFile file;
    exr_context_t context = nullptr;
    int nextRow = 0;

    State() = default;
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() { exr_finish(&context); }

    [[nodiscard]] Result<> check(exr_result_t status) const {
        if (file.error() != QFile::NoError) {
            return fail("{}: cannot write it: {}", file.fileName().toStdString(), file.errorString().toStdString());
        }
        if (status != EXR_ERR_SUCCESS) {
            return fail("{}: cannot write it: {}", file.fileName().toStdString(),
                        exr_get_default_error_message(status));
        }
        return {};
    }
};

Result<ExrWriter> ExrWriter::create(const Path& file, glm::ivec2 size, PixelFormat format, int channels) {
    ExrWriter writer;
    writer.state_ = std::make_shared<State>();
    State& state = *writer.state_;
    state.file.setFileName(file);
    if (!state.file.open(QIODevice::WriteOnly | QIODevice::Unbuffered)) {
        RK_CHECK(state.check(EXR_ERR_FILE_ACCESS));
    }
    // Writing through QFile gives the system's own words for a full disk, and keeps the library off standard error.
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.user_data = &state.file;
    setup.error_handler_fn = [](exr_const_context_t, exr_result_t, const char*) {};
    setup.write_fn = [](exr_const_context_t, void* user, const void* bytes, std::uint64_t count, std::uint64_t offset,
                        exr_stream_error_func_ptr_t) -> std::int64_t {
        auto& to = *static_cast<QFile*>(user);
        const auto at = static_cast<qint64>(offset);
        const auto length = static_cast<qint64>(count);
        return (to.pos() == at || to.seek(at)) && writeAll(to, {static_cast<const char*>(bytes), length}) ? length : -1;
    };
    int part = 0;
    RK_CHECK(state.check(exr_start_write(&state.context, "vat", EXR_WRITE_FILE_DIRECTLY, &setup)));
    RK_CHECK(state.check(exr_add_part(state.context, nullptr, EXR_STORAGE_SCANLINE, &part)));
    RK_CHECK(
        state.check(exr_initialize_required_attr_simple(state.context, part, size.x, size.y, EXR_COMPRESSION_ZIP)));
    constexpr std::array names{"A", "B", "G", "R"};
    for (const char* channel : std::span(names).last(channels)) {
        const exr_pixel_type_t type = format == PixelFormat::Exr16 ? EXR_PIXEL_HALF : EXR_PIXEL_FLOAT;
        RK_CHECK(state.check(exr_add_channel(state.context, part, channel, type, EXR_PERCEPTUALLY_LINEAR, 1, 1)));
    }
    RK_CHECK(state.check(exr_write_header(state.context)));
    return writer;
}

Result<> ExrWriter::append(QByteArrayView chunk) {
    const int row = std::exchange(state_->nextRow, state_->nextRow + exrChunkRows);
    return state_->check(exr_write_scanline_chunk(state_->context, 0, row, chunk.data(), chunk.size()));
}

Result<> ExrWriter::finish() {
    RK_CHECK(state_->check(exr_finish(&state_->context)));
    state_->file.close();
    return state_->check(EXR_ERR_SUCCESS);
}

} // namespace rigkiln
