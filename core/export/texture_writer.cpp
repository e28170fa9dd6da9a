#include "core/export/texture_writer.h"

#include "core/base/maths.h"
#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/export/exr.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_pipeline.h>

#include <atomic>

namespace rigkiln {

namespace {

/// Blocks are posed side by side until together they take this much; a larger block is shared among the threads.
constexpr std::size_t workingBytes = std::size_t{256} << 20;

/// spoint's texels have an alpha of 1.
int channelsInFile(const VatShape& shape) {
    return shape.preset == Preset::Spoint ? 4 : shape.channelCount();
}

/// A few frames of one page on their way through the pipeline.
struct Batch {
    int page = 0;
    FrameRange frames;
    Result<> outcome;
    std::vector<QByteArray> chunks; ///< Stream after stream.
};

/// For EXRs whose rows come in the order of the frames. Posing, compressing and writing overlap, and only a few blocks
/// of frames are in memory at a time.
class StreamingWriter {
public:
    StreamingWriter(const Baker& baker, const TexelCoding& coding, const Manifest& manifest, const Path& folder,
                    const Progress& progress)
        : baker_(baker), coding_(coding), shape_(baker.shape()), manifest_(manifest), folder_(folder),
          tally_(progress, shape_.frameCount()), ones_(shape_.layout.width, 1) {}

    [[nodiscard]] static bool suits(const VatShape& shape) {
        const auto isFull = [&](const VatPage& page) {
            return page.height == page.frames.count * shape.layout.rowsPerFrame;
        };
        return !isPng(shape.format) && (!shape.isBanded() || shape.layout.rowsPerFrame == 1) &&
               std::ranges::all_of(shape.pages, isFull);
    }

    Result<> run() {
        const std::size_t blockBytes =
            FrameBlock::bytesFor(std::min(FrameBlock::usualFrames, shape_.pages[0].frames.count), shape_);
        const auto inFlight = std::clamp<std::size_t>(workingBytes / blockBytes, 1, std::size_t{4} * threadCount());
        tbb::parallel_pipeline(
            inFlight, tbb::make_filter<void, Batch>(tbb::filter_mode::serial_in_order, [this](tbb::flow_control& flow) {
                          return next(flow);
                      }) & tbb::make_filter<Batch, Batch>(tbb::filter_mode::parallel, [this](Batch batch) {
                          return encode(std::move(batch));
                      }) & tbb::make_filter<Batch, void>(tbb::filter_mode::serial_in_order, [this](const Batch& batch) {
                          outcome_ = outcome_.and_then([&] { return write(batch); });
                          stopped_ = !outcome_;
                      }));
        return outcome_;
    }

private:
    Batch next(tbb::flow_control& flow) {
        if (nextFrame_ == shape_.frameCount() || stopped_) {
            flow.stop();
            return {};
        }
        const std::size_t page = shape_.pageOf(nextFrame_);
        const FrameRange frames{nextFrame_,
                                std::min(FrameBlock::usualFrames, shape_.pages[page].frames.end() - nextFrame_)};
        nextFrame_ = frames.end();
        return {static_cast<int>(page), frames};
    }

    Batch encode(Batch batch) {
        FrameBlock& block = blocks_.local();
        batch.outcome = baker_.pose(batch.frames, block);
        if (!batch.outcome) {
            return batch;
        }
        coding_.encode(block);

        const VatLayout layout = shape_.layout;
        const int rows = batch.frames.count * layout.rowsPerFrame;
        const int perStream = divideUp(rows, exrChunkRows);
        batch.chunks.resize(static_cast<std::size_t>(perStream) * shape_.streamCount);
        parallelEach(batch.chunks.size(), [&](std::size_t i) {
            const auto stream = static_cast<int>(i / perStream);
            const int top = static_cast<int>(i % perStream) * exrChunkRows;
            const RowSource source = [&](int row, int channel) -> const float* {
                return channel >= shape_.channelCount()
                           ? ones_.data()
                           : block.plane(stream, (top + row) / layout.rowsPerFrame, channel) +
                                 (top + row) % layout.rowsPerFrame * layout.width;
            };
            batch.chunks[i] = encodeExrChunk(source, layout, std::min(exrChunkRows, rows - top), shape_.format,
                                             channelsInFile(shape_));
        });
        if (FrameBlock::bytesFor(batch.frames.count, shape_) > workingBytes / threadCount()) {
            block = {}; // Too large for every thread to keep one.
        }
        return batch;
    }

    Result<> write(const Batch& batch) {
        RK_CHECK(batch.outcome);
        const VatPage& page = shape_.pages[batch.page];
        if (batch.frames.first == page.frames.first) {
            files_.clear();
            for (const FileRecord& texture : manifest_.pages[batch.page].textures) {
                RK_TRY(file, ExrWriter::create(folder_ / toPath(texture.name), {shape_.layout.width, page.height},
                                               shape_.format, channelsInFile(shape_)));
                files_.push_back(std::move(file));
            }
        }
        for (std::size_t i = 0; i < batch.chunks.size(); ++i) {
            RK_CHECK(files_[i * files_.size() / batch.chunks.size()].append(batch.chunks[i]));
        }
        for (ExrWriter& file : batch.frames.end() == page.frames.end() ? std::span(files_) : std::span<ExrWriter>()) {
            RK_CHECK(file.finish());
        }
        return tally_.add(batch.frames.count);
    }

    const Baker& baker_;
    const TexelCoding& coding_;
    const VatShape& shape_;
    const Manifest& manifest_;
    const Path& folder_;
    Tally tally_;
    std::vector<float> ones_;
    int nextFrame_ = 0;
    tbb::enumerable_thread_specific<FrameBlock> blocks_;
    std::vector<ExrWriter> files_; ///< Of the page being written.
    Result<> outcome_;
    std::atomic<bool> stopped_ = false;
};

/// For any layout and format, with the page whole in memory.
Result<> writeWholePage(const Baker& baker, const TexelCoding& coding, const VatPage& page, const PageFiles& files,
                        const Path& folder) {
    const VatShape& shape = baker.shape();
    const int width = shape.layout.width;
    const auto pictureOf = [&](int stream) { return shape.packed && stream == 1 ? 0 : stream; };
    std::vector<Picture> pictures(shape.streamCount);
    for (int stream = 0; stream < shape.streamCount; ++stream) {
        if (pictureOf(stream) == stream) {
            pictures[stream] = Picture({width, page.height}, shape.channelCount());
        }
    }
    RK_CHECK(forEachBlock(shape, page.frames, baker.frames(), [&](const FrameBlock& block, int first) {
        coding.encode(block);
        for (int row = 0; row < block.frames() * shape.layout.rowsPerFrame; ++row) {
            const auto [frame, inFrame] = std::div(row, shape.layout.rowsPerFrame);
            for (int plane = 0; plane < shape.streamCount * shape.channelCount(); ++plane) {
                const auto [stream, channel] = std::div(plane, shape.channelCount());
                std::copy_n(
                    block.plane(stream, frame, channel) + inFrame * width, width,
                    pictures[pictureOf(stream)].row(shape.rowOf(page, stream, first + frame, inFrame), channel));
            }
        }
    }));
    return parallelTry(pictures.size(), [&](std::size_t i) {
        return pictures[i].channels() > 0
                   ? writePicture(folder / toPath(files.textures[i].name), pictures[i], shape.format)
                   : Result<>();
    });
}

} // namespace

Result<> checkPagesFit(const VatShape& shape) {
    if (StreamingWriter::suits(shape)) {
        return {};
    }
    const std::int64_t texels =
        std::int64_t{shape.layout.width} * std::ranges::max(shape.pages, {}, &VatPage::height).height;
    return checkMemory(texels * shape.channelCount() * 4 * (shape.streamCount - (shape.packed ? 1 : 0)),
                       "a page of this bake", "lower the maximum size, or bake fewer frames");
}

Result<> writeTextures(const Baker& baker, const TexelCoding& coding, const Manifest& manifest, const Path& folder,
                       const Progress& progress) {
    const VatShape& shape = baker.shape();
    if (StreamingWriter::suits(shape)) {
        return StreamingWriter(baker, coding, manifest, folder, progress).run();
    }
    Tally tally(progress, shape.frameCount());
    for (std::size_t page = 0; page < shape.pages.size(); ++page) {
        RK_CHECK(writeWholePage(baker, coding, shape.pages[page], manifest.pages[page], folder));
        RK_CHECK(tally.add(shape.pages[page].frames.count));
    }
    return {};
}

} // namespace rigkiln
