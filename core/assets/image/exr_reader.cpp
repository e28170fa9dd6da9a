
#include "core/assets/image/exr.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>

namespace rigkiln {
namespace {

std::unexpected<Error> damaged(const Path& file, const std::exception& failure) {
    return fail("{}: it is damaged, or not an EXR: {}", toText(file), failure.what());
}

/// Opens a file that prints nothing, since OpenEXR's errors come as exceptions too. Before 3.3, none printed anything.
Imf::InputFile openQuietly(const Path& file) {
#if OPENEXR_VERSION_MAJOR == 3 && OPENEXR_VERSION_MINOR < 3
    return {toText(file).c_str(), 0};
#else
    return {toText(file).c_str(),
            Imf::ContextInitializer().setErrorHandler([](exr_const_context_t, exr_result_t, const char*) {}), 0};
#endif
}

constexpr std::array channelNames{"R", "G", "B", "A"};

/// Decodes a chunk's worth of rows at a time.
class ExrRows final : public RowReader {
public:
    explicit ExrRows(Path file)
        : file_(std::move(file)), image_(openQuietly(file_)), window_(image_.header().dataWindow()) {}

    [[nodiscard]] const Imf::Channel* channel(const char* name) const {
        return image_.header().channels().findChannel(name);
    }

    [[nodiscard]] glm::ivec2 size() const override { return {window_.size().x + 1, window_.size().y + 1}; }
    [[nodiscard]] PixelFormat format() const override {
        return channel("R")->type == Imf::HALF ? PixelFormat::Exr16 : PixelFormat::Exr32;
    }

    Result<> read(int y, std::span<float* const> channels) override try {
        const int top = y / exrChunkRows * exrChunkRows;
        // The row before is often asked for again, so the last chunk stays too.
        Chunk& chunk = chunks_[y / exrChunkRows % 2];
        if (chunk.top != top) {
            decode(top, static_cast<int>(channels.size()), chunk);
        }
        for (int i = 0; i < std::ssize(channels); ++i) {
            std::copy_n(chunk.rows.row(y - top, i), size().x, channels[i]);
        }
        return {};
    } catch (const std::exception& failure) {
        return damaged(file_, failure);
    }

private:
    struct Chunk {
        int top = -1;
        FloatImage rows;
    };

    void decode(int top, int channels, Chunk& chunk) {
        if (chunk.rows.channels() != channels) {
            chunk.rows = FloatImage({size().x, exrChunkRows}, channels);
        }
        const Imath::V2i corner = window_.min + Imath::V2i(0, top);
        Imf::FrameBuffer slices;
        for (int i = 0; i < channels; ++i) {
            slices.insert(channelNames[i],
                          Imf::Slice::Make(Imf::FLOAT, chunk.rows.row(0, i), corner, size().x, exrChunkRows,
                                           sizeof(float), sizeof(float) * size().x * channels, 1, 1, 1.0));
        }
        image_.setFrameBuffer(slices);
        image_.readPixels(corner.y, std::min(corner.y + exrChunkRows - 1, window_.max.y));
        chunk.top = top;
    }

    Path file_;
    Imf::InputFile image_;
    Imath::Box2i window_;
    std::array<Chunk, 2> chunks_;
};

} // namespace

Result<std::unique_ptr<RowReader>> openExr(const Path& file) try {
    auto rows = std::make_unique<ExrRows>(file);
    for (const char* name : std::span(channelNames).first(3)) {
        if (rows->channel(name) == nullptr) {
            return fail("{}: it has no {} channel", toText(file), name);
        }
    }
    if (const glm::ivec2 size = rows->size(); std::max(size.x, size.y) > maxTextureSize) {
        return fail("{}: it is {} x {}, and a texture may be {} across at most", toText(file), size.x, size.y,
                    maxTextureSize);
    }
    return rows;
} catch (const std::exception& failure) {
    return damaged(file, failure);
}

Result<std::int64_t> sizeWithDefaultZip(const Path& file) try {
    Imf::InputFile image(toText(file).c_str(), 0);
    const Imath::V2i size = image.header().dataWindow().size() + Imath::V2i(1);
    const Imf::ChannelList& channels = image.header().channels();
    std::vector<std::vector<float>> planes;
    Imf::FrameBuffer slices;
    for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
        auto* plane = reinterpret_cast<char*>(planes.emplace_back(std::size_t{1} * size.x * size.y).data());
        slices.insert(channel.name(), Imf::Slice(channel.channel().type, plane, sizeof(float), sizeof(float) * size.x));
    }
    image.setFrameBuffer(slices);
    image.readPixels(0, size.y - 1);
    Imf::Header header(size.x, size.y);
    header.channels() = channels;
    Imf::StdOSStream bytes;
    Imf::OutputFile copy(bytes, header, 0);
    copy.setFrameBuffer(slices);
    copy.writePixels(size.y);
    return static_cast<std::int64_t>(bytes.tellp());
} catch (const std::exception& failure) {
    return damaged(file, failure);
}

} // namespace rigkiln
