#pragma once

#include "core/assets/image/float_image.h"
#include "core/assets/image/pixel_format.h"

#include <glm/glm.hpp>

#include <functional>
#include <memory>

namespace rigkiln {

/// Rows in one chunk of a ZIP-compressed EXR.
inline constexpr int exrChunkRows = 16;

/// Gives a row's floats in a channel: 0 is red, and 3 alpha.
using RowSource = std::function<const float*(int row, int channel)>;

/// Compresses `rows` rows of a page as one chunk. Chunks are independent, so any thread may make any.
/// `rowsPerFrame` is the distance at which rows are likely to repeat.
[[nodiscard]] QByteArray encodeExrChunk(const RowSource& source, int width, int rowsPerFrame, int rows,
                                        PixelFormat format, int channels);

/// Writes an RGB or RGBA EXR with lossless ZIP compression from its chunks, top to bottom.
class ExrWriter {
public:
    [[nodiscard]] static Result<ExrWriter> create(const Path& file, glm::ivec2 size, PixelFormat format, int channels);

    [[nodiscard]] Result<> append(QByteArrayView chunk);
    [[nodiscard]] Result<> finish();

private:
    struct State;
    std::shared_ptr<State> state_;
};

/// Opens an EXR to read its rows. A missing alpha reads as 1.
[[nodiscard]] Result<std::unique_ptr<RowReader>> openExr(const Path& file);

/// The bytes that OpenEXR itself writes for the pixels of `file` with its default ZIP compression.
[[nodiscard]] Result<std::int64_t> sizeWithDefaultZip(const Path& file);

} // namespace rigkiln
