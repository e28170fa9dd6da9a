#pragma once

#include "core/base/files.h"
#include "core/vat/layout.h"
#include "core/vat/settings.h"

#include <glm/glm.hpp>

#include <functional>
#include <memory>

namespace rigkiln {

/// Rows in one chunk of a ZIP-compressed EXR.
inline constexpr int exrChunkRows = 16;

/// Gives a row's floats in channel 0, 1 or 2: red, green or blue.
using RowSource = std::function<const float*(int row, int channel)>;

/// Compresses `rows` rows of a page as one chunk. Chunks are independent, so any thread may make any.
[[nodiscard]] QByteArray encodeExrChunk(const RowSource& source, VatLayout layout, int rows, VatFormat format);

/// Writes an RGB EXR with lossless ZIP compression from its chunks, top to bottom.
class ExrWriter {
public:
    [[nodiscard]] static Result<ExrWriter> create(const Path& file, glm::ivec2 size, VatFormat format);

    [[nodiscard]] Result<> append(QByteArrayView chunk);
    [[nodiscard]] Result<> finish();

private:
    struct State;
    std::shared_ptr<State> state_;
};

/// Reads an EXR that must be of `size` into `texels`, as RGBA in `format` with alpha 1.
[[nodiscard]] Result<> readExr(const Path& file, glm::ivec2 size, VatFormat format, char* texels);

/// The bytes that OpenEXR itself writes for the pixels of `file` with its default ZIP compression.
[[nodiscard]] Result<std::int64_t> sizeWithDefaultZip(const Path& file);

} // namespace rigkiln
