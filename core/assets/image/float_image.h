#pragma once

#include "core/assets/image/pixel_format.h"
#include "core/base/files.h"

#include <glm/glm.hpp>

#include <mutex>

namespace rigkiln {

/// An image of data as floats, with rows from the top. A PNG's values run from 0 to 1.
class FloatImage {
public:
    FloatImage() = default;
    /// Makes an image of zeros, with 3 or 4 channels.
    FloatImage(glm::ivec2 size, int channels)
        : size_(size), channels_(channels), values_(std::size_t{1} * size.x * size.y * channels) {}

    [[nodiscard]] glm::ivec2 size() const { return size_; }
    [[nodiscard]] int channels() const { return channels_; }
    [[nodiscard]] float* row(int y, int channel) { return &values_[start(y, channel)]; }
    [[nodiscard]] const float* row(int y, int channel) const { return &values_[start(y, channel)]; }
    /// The texel at a column and row. A missing alpha reads as 1.
    [[nodiscard]] glm::vec4 at(int x, int y) const {
        return {row(y, 0)[x], row(y, 1)[x], row(y, 2)[x], channels_ > 3 ? row(y, 3)[x] : 1};
    }
    void set(int x, int y, glm::vec4 value) {
        for (int channel = 0; channel < channels_; ++channel) {
            row(y, channel)[x] = value[channel];
        }
    }

private:
    [[nodiscard]] std::size_t start(int y, int channel) const {
        return (static_cast<std::size_t>(y) * channels_ + channel) * size_.x;
    }

    glm::ivec2 size_{0};
    int channels_ = 0;
    std::vector<float> values_;
};

/// Reads rows of an EXR or a PNG, quickest from the top down. Use one from one thread.
class RowReader {
public:
    RowReader() = default;
    RowReader(const RowReader&) = delete;
    RowReader& operator=(const RowReader&) = delete;
    virtual ~RowReader() = default;

    [[nodiscard]] virtual glm::ivec2 size() const = 0;
    [[nodiscard]] virtual PixelFormat format() const = 0;
    /// Writes a row of each of the first 3 or 4 channels.
    [[nodiscard]] virtual Result<> read(int y, std::span<float* const> channels) = 0;
};

/// Opens readers from any thread. A PNG is decoded whole, once, for as long as any of its readers lives.
class ImageFiles {
public:
    [[nodiscard]] Result<std::unique_ptr<RowReader>> open(const Path& file);

private:
    std::mutex mutex_;
    std::map<Path, std::weak_ptr<const QImage>> decoded_;
};

/// The size of an image in texels, read from its header alone.
[[nodiscard]] Result<glm::ivec2> imageSize(const Path& file);

[[nodiscard]] Result<FloatImage> readImage(const Path& file, int channels = 3);

/// Writes an image with lossless compression, and with no colour space information.
[[nodiscard]] Result<> writeImage(const Path& file, const FloatImage& image, PixelFormat format);

} // namespace rigkiln
