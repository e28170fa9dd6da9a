#include "core/base/maths.h"
#include "core/base/parallel.h"
#include "core/export/exr.h"
#include "core/export/glb.h"
#include "core/export/staging.h"
#include "core/export/vat_files.h"
#include "core/vat/baker.h"

#include <QJsonDocument>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_pipeline.h>

#include <atomic>

namespace rigkiln {
namespace {

/// Blocks are posed side by side until together they take this much; a larger block is shared among the threads.
constexpr std::size_t workingBytes = std::size_t{256} << 20;

/// A few frames of one page on their way through the pipeline.
struct Batch {
    int page = 0;
    FrameRange frames;
    Result<> outcome;
    std::vector<QByteArray> chunks; ///< Stream after stream.
};

class TextureWriter {
public:
    TextureWriter(const Baker& baker, const Staging& staging, const Manifest& manifest, const Progress& progress)
        : baker_(baker), shape_(baker.shape()), staging_(staging), manifest_(manifest), progress_(progress),
          bounds_(shape_.frameCount()) {}

    /// Writes every page, and returns each frame's bounds.
    Result<std::vector<Box>> run() {
        const std::size_t blockBytes = baker_.blockBytes(std::min(Baker::blockFrames, shape_.pages[0].count));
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
        RK_CHECK(outcome_);
        return std::move(bounds_);
    }

private:
    Batch next(tbb::flow_control& flow) {
        if (nextFrame_ == shape_.frameCount() || stopped_) {
            flow.stop();
            return {};
        }
        nextPage_ += nextFrame_ == shape_.pages[nextPage_].end() ? 1 : 0;
        const FrameRange frames{nextFrame_, std::min(Baker::blockFrames, shape_.pages[nextPage_].end() - nextFrame_)};
        nextFrame_ = frames.end();
        return {nextPage_, frames};
    }

    Batch encode(Batch batch) {
        FrameBlock& block = blocks_.local();
        batch.outcome = baker_.pose(batch.frames, block);
        if (!batch.outcome) {
            return batch;
        }
        std::ranges::copy(block.bounds(), bounds_.begin() + batch.frames.first);
        const VatLayout layout = shape_.layout;
        const int rows = batch.frames.count * layout.rowsPerFrame;
        const int perStream = divideUp(rows, exrChunkRows);
        batch.chunks.resize(static_cast<std::size_t>(perStream) * shape_.streamCount);
        parallelEach(batch.chunks.size(), [&](std::size_t i) {
            const auto stream = static_cast<VatStream>(i / perStream);
            const int top = static_cast<int>(i % perStream) * exrChunkRows;
            const RowSource source = [&](int row, int channel) {
                return block.plane(stream, (top + row) / layout.rowsPerFrame, channel) +
                       (top + row) % layout.rowsPerFrame * layout.width;
            };
            batch.chunks[i] = encodeExrChunk(source, layout, std::min(exrChunkRows, rows - top), shape_.format);
        });
        if (baker_.blockBytes(batch.frames.count) > workingBytes / threadCount()) {
            block = {}; // Too large for every thread to keep one.
        }
        return batch;
    }

    Result<> write(const Batch& batch) {
        RK_CHECK(batch.outcome);
        const FrameRange page = shape_.pages[batch.page];
        if (batch.frames.first == page.first) {
            files_.clear();
            for (const BakedFile& texture : manifest_.textures[batch.page]) {
                const glm::ivec2 size(shape_.layout.width, page.count * shape_.layout.rowsPerFrame);
                RK_TRY(file, ExrWriter::create(staging_.pathFor(texture.name), size, shape_.format));
                files_.push_back(std::move(file));
            }
        }
        for (std::size_t i = 0; i < batch.chunks.size(); ++i) {
            RK_CHECK(files_[i * files_.size() / batch.chunks.size()].append(batch.chunks[i]));
        }
        for (ExrWriter& file : batch.frames.end() == page.end() ? std::span(files_) : std::span<ExrWriter>()) {
            RK_CHECK(file.finish());
        }
        if (progress_ && !progress_(static_cast<float>(batch.frames.end()) / static_cast<float>(shape_.frameCount()))) {
            return cancelled();
        }
        return {};
    }

    const Baker& baker_;
    const VatShape& shape_;
    const Staging& staging_;
    const Manifest& manifest_;
    const Progress& progress_;

    int nextPage_ = 0;
    int nextFrame_ = 0;
    tbb::enumerable_thread_specific<FrameBlock> blocks_;
    std::vector<ExrWriter> files_; ///< Of the page being written.
    std::vector<Box> bounds_;
    Result<> outcome_;
    std::atomic<bool> stopped_ = false;
};

Manifest nameFiles(const std::string& name, const VatShape& shape) {
    Manifest manifest{.name = name, .mesh = {name + "_vat.glb"}};
    for (std::size_t page = 0; page < shape.pages.size(); ++page) {
        std::vector<BakedFile>& textures = manifest.textures.emplace_back();
        for (int stream = 0; stream < shape.streamCount; ++stream) {
            textures.push_back({std::format("{}_{}_{}.exr", name, vatStreams.words[stream], page)});
        }
    }
    return manifest;
}

void recordSizes(const Staging& staging, Manifest& manifest) {
    const auto record = [&](BakedFile& file) {
        std::error_code error;
        file.bytes = static_cast<std::int64_t>(std::filesystem::file_size(staging.pathFor(file.name), error));
    };
    record(manifest.mesh);
    for (std::vector<BakedFile>& page : manifest.textures) {
        std::ranges::for_each(page, record);
    }
}

std::vector<std::string> fileNames(const Manifest& manifest) {
    std::vector<std::string> names;
    std::ranges::transform(manifest.files(), std::back_inserter(names), &BakedFile::name);
    return names;
}

/// The files of the bake that is being replaced. A copied or edited manifest may list another bake's: those stay.
std::vector<std::string> earlierFiles(const Path& manifestFile, const std::string& name) {
    const Result<Manifest> earlier = readManifest(manifestFile);
    return earlier && earlier->name == name ? fileNames(nameFiles(name, earlier->shape)) : std::vector<std::string>();
}

} // namespace

Path manifestPath(const Path& folder, const std::string& rigName) {
    return folder / toPath(rigName + "_vat.json");
}

Result<WrittenBake> bakeToFolder(const Rig& rig, const BakeSettings& settings, const Path& folder,
                                 const Progress& progress, std::shared_ptr<const Cloth> cloth) {
    RK_TRY(plan, planBake(rig, settings, std::move(cloth)));
    const Path manifestFile = manifestPath(folder, rig.name);
    RK_TRY(staging, Staging::begin(manifestFile));
    const Baker baker(rig, std::move(plan));
    Manifest manifest = nameFiles(rig.name, baker.shape());

    RK_TRY(bounds, TextureWriter(baker, *staging, manifest, progress).run());
    manifest.shape = baker.boundedShape(bounds);
    RK_CHECK(writeFile(staging->pathFor(manifest.mesh.name), encodeGlb(baker.restMesh())));
    recordSizes(*staging, manifest);
    RK_CHECK(writeFile(staging->pathFor(toText(manifestFile.filename())), QJsonDocument(toJson(manifest)).toJson()));
    RK_CHECK(staging->commit(fileNames(manifest), earlierFiles(manifestFile, rig.name)));
    return WrittenBake{manifestFile, std::move(manifest)};
}

} // namespace rigkiln
