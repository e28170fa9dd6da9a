#include "core/base/maths.h"
#include "core/base/parallel.h"
#include "core/export/exr.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>

namespace rigkiln {
namespace {

constexpr int rowsPerTask = 16 * exrChunkRows;

std::unexpected<Error> damaged(const Path& file, const std::exception& failure) {
    return fail("{}: it is damaged, or not an EXR: {}", toText(file), failure.what());
}

Result<> readRows(const Path& file, glm::ivec2 size, VatFormat format, char* texels, int begin, int end) try {
    Imf::InputFile image(toText(file).c_str(), 0);
    const Imath::Box2i window = image.header().dataWindow();
    if (window.min != Imath::V2i(0) || window.max != Imath::V2i(size.x - 1, size.y - 1)) {
        return fail("{}: it is {} x {} where the manifest says {} x {}; was it resized?", toText(file),
                    window.size().x + 1, window.size().y + 1, size.x, size.y);
    }
    const std::size_t channel = channelBytes(format);
    Imf::FrameBuffer slices;
    for (const char* name : {"R", "G", "B", "A"}) {
        if (*name != 'A' && image.header().channels().findChannel(name) == nullptr) {
            return fail("{}: it has no {} channel", toText(file), name);
        }
        slices.insert(name, Imf::Slice(format == VatFormat::Exr16 ? Imf::HALF : Imf::FLOAT, texels, 4 * channel,
                                       4 * channel * size.x, 1, 1, 1.0));
        texels += channel;
    }
    image.setFrameBuffer(slices);
    image.readPixels(begin, end - 1);
    return {};
} catch (const std::exception& failure) {
    return damaged(file, failure);
}

} // namespace

Result<> readExr(const Path& file, glm::ivec2 size, VatFormat format, char* texels) {
    RK_CHECK(checkReadable(file));
    std::vector<Result<>> outcomes(divideUp(size.y, rowsPerTask));
    parallelRuns(size.y, rowsPerTask, [&](std::size_t begin, std::size_t end) {
        outcomes[begin / rowsPerTask] =
            readRows(file, size, format, texels, static_cast<int>(begin), static_cast<int>(end));
    });
    for (const Result<>& outcome : outcomes) {
        RK_CHECK(outcome);
    }
    return {};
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
