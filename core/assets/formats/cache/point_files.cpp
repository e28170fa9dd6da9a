#include "core/assets/formats/cache/point_files.h"

#include "core/assets/formats/cache/streamed_file.h"
#include "core/assets/formats/finish.h"
#include "core/base/reject.h"
#include "core/base/text.h"

#include <QtEndian>

namespace rigkiln {
namespace {

/// A series whose frames of floats lie one after another from byte `start`. It has no times yet.
PointSeries framesInOneRun(const std::shared_ptr<const StreamedFile>& file, std::uint64_t start, std::int32_t points,
                           std::int32_t frames, bool isBigEndian) {
    if (points < 1 || frames < 1 || frames > maxSamples) {
        reject("it says that it has {} points in {} frames; there must be one of each, and at most {} frames", points,
               frames, grouped(maxSamples));
    }
    checkVertexCount(points);
    const std::uint64_t frameBytes = sizeof(glm::vec3) * points;
    if (start + frames * frameBytes > file->size()) {
        reject("it is cut short: it has {} of the {} that it says",
               (file->size() - std::min(start, file->size())) / frameBytes, counted(frames, "frame"));
    }
    return {.files = {file->path()}, .pointCount = static_cast<std::size_t>(points), .read = [=](int index) {
                file->checkUnchanged();
                std::vector values = file->readAll<glm::vec3>(start + index * frameBytes, points);
                if (isBigEndian) {
                    qFromBigEndian<float>(values.data(), 3 * std::ssize(values), values.data());
                }
                return values;
            }};
}

} // namespace

PointSeries openPc2(const Path& file, double fps) {
    const auto stream = std::make_shared<const StreamedFile>(file);
    if (stream->size() < 32 || stream->readText(0, 11) != "POINTCACHE2") {
        reject("it is not a PC2 file: it does not start with POINTCACHE2");
    }
    const auto frames = stream->read<std::int32_t>(28);
    PointSeries series = framesInOneRun(stream, 32, stream->read<std::int32_t>(16), frames, false);
    const double first = stream->read<float>(20);
    const double step = stream->read<float>(24); // The number of frames from one sample to the next.
    if (!(std::abs(first) < 1e9 && step >= 0 && step < 1e6)) {
        reject("it starts at frame {} with a sample every {} frames, which cannot be", first, step);
    }
    for (int index = 0; index < frames; ++index) {
        series.times.push_back((first + index * (step > 0 ? step : 1)) / fps);
    }
    series.lacksRate = true;
    return series;
}

PointSeries openMdd(const Path& file, double fps) {
    const auto stream = std::make_shared<const StreamedFile>(file);
    // The format is big-endian, and a few exporters write it the other way. Only one order gives a small count.
    const bool isBigEndian = qFromBigEndian(stream->read<std::uint32_t>(0)) <= stream->read<std::uint32_t>(0);
    const auto ordered = [isBigEndian](auto value) { return isBigEndian ? qFromBigEndian(value) : value; };
    const std::int32_t frames = ordered(stream->read<std::int32_t>(0));
    PointSeries series = framesInOneRun(stream, 8 + std::uint64_t{4} * static_cast<std::uint32_t>(frames),
                                        ordered(stream->read<std::int32_t>(4)), frames, isBigEndian);
    series.times.assign_range(std::views::transform(stream->readAll<float>(8, frames), ordered));
    series.lacksRate = std::ranges::any_of(series.times, [](double time) { return !std::isfinite(time); }) ||
                       std::ranges::adjacent_find(series.times, std::greater_equal()) != series.times.end();
    for (int index = 0; index < frames && series.lacksRate; ++index) {
        series.times[index] = index / fps;
    }
    return series;
}

PointSeries openPointCache(const Path& file, double fps, const std::string& channel) {
    if (extensionOf(file) == ".pc2") {
        return openPc2(file, fps);
    }
    return extensionOf(file) == ".mdd" ? openMdd(file, fps)
                                       : openMayaCache(Path(file).replace_extension(".xml"), channel);
}

bool isPointCacheFile(const Path& file) {
    return std::ranges::contains(std::array{".pc2", ".mdd", ".xml", ".mc", ".mcx"}, extensionOf(file));
}

} // namespace rigkiln
