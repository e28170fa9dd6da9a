#include "core/assets/formats/cache/point_files.h"
#include "core/assets/formats/cache/streamed_file.h"
#include "core/assets/formats/finish.h"
#include "core/base/reject.h"

#include <QDir>
#include <QRegularExpression>
#include <QXmlStreamReader>
#include <QtEndian>

// Maya's nCache is an XML description beside one big-endian IFF file, or one for each frame. A frame is a group of
// chunks: its time, and for each channel a name, a count and an array.
namespace rigkiln {
namespace {

constexpr double mayaTicksPerSecond = 6000;

/// Where a frame's points are.
struct MayaFrame {
    Path file;
    std::uint64_t at = 0;
    std::uint64_t count = 0;
    bool isDouble = false;
};

void findMayaFrames(const Path& path, const std::string& channel, std::map<std::int32_t, MayaFrame>& frames) {
    const StreamedFile file(path);
    const std::string kind = file.readText(0, 4);
    if (kind != "FOR4" && kind != "FOR8") {
        reject("\"{}\" is not a Maya cache", toText(path.filename()));
    }
    const std::uint64_t word = kind == "FOR4" ? 4 : 8; // A tag and a size each take this many bytes.
    std::int32_t ticks = 0;
    bool isWanted = false;
    for (std::uint64_t at = 0; at + 2 * word <= file.size();) {
        const std::string tag = file.readText(at, 4);
        const std::uint64_t size =
            word == 4 ? qFromBigEndian(file.read<quint32>(at + 4)) : qFromBigEndian(file.read<quint64>(at + 8));
        at += 2 * word;
        if (tag == kind) { // A group's chunks follow its type.
            at += 4;
            continue;
        }
        file.checkSpan(at, size);
        if (tag == "TIME" || tag == "STIM") {
            ticks = qFromBigEndian(file.read<std::int32_t>(at));
        } else if (tag == "CHNM") {
            isWanted = file.readText(at, std::min<std::uint64_t>(size, channel.size() + 1)) == channel + '\0';
        } else if (isWanted && (tag == "FVCA" || tag == "DVCA")) {
            frames[ticks] = {path, at, size / (tag == "FVCA" ? 12 : 24), tag == "DVCA"};
        }
        at += (size + word - 1) / word * word;
    }
}

template <class Number>
std::vector<glm::vec3> readMayaPoints(const MayaFrame& frame) {
    std::vector values = StreamedFile(frame.file).readAll<glm::vec<3, Number>>(frame.at, frame.count);
    qFromBigEndian<Number>(values.data(), 3 * std::ssize(values), values.data());
    return {values.begin(), values.end()};
}

std::string firstPositionChannel(const Path& description) {
    QXmlStreamReader xml(orReject(readFile(description)));
    while (!xml.atEnd()) {
        if (xml.readNext() == QXmlStreamReader::StartElement &&
            xml.attributes().value("ChannelInterpretation") == "positions") {
            return xml.attributes().value("ChannelName").toString().toStdString();
        }
    }
    reject("it is not the description of a Maya cache that holds positions");
}

} // namespace

PointSeries openMayaCache(const Path& description, const std::string& channel) {
    const std::string name = channel.empty() ? firstPositionChannel(description) : channel;
    const QRegularExpression dataName(QRegularExpression::anchoredPattern(
        QRegularExpression::escape(toQString(description.stem())) + R"((Frame-?\d+(Tick\d+)?)?\.mcx?)"));
    PointSeries series{.files = {description}};
    std::map<std::int32_t, MayaFrame> byTime;
    for (const Path& file : listFolder(absolutePath(description).parent_path(), false).files) {
        if (dataName.match(toQString(file.filename())).hasMatch()) {
            stopIfCancelled();
            findMayaFrames(file, name, byTime);
            series.files.push_back(file);
        }
    }
    if (byTime.empty() || byTime.size() > maxSamples) {
        reject("the .mc or .mcx files beside it have {} frames of channel \"{}\"", byTime.size(), name);
    }
    series.pointCount = byTime.begin()->second.count;
    checkVertexCount(static_cast<std::int64_t>(series.pointCount));
    for (const auto& [ticks, frame] : byTime) {
        if (frame.count != series.pointCount) {
            reject("the number of points in channel \"{}\" changes; export it as Alembic", name);
        }
        series.times.push_back(ticks / mayaTicksPerSecond);
    }
    series.read = [frames = std::vector(std::from_range, std::views::values(byTime))](int index) {
        return frames[index].isDouble ? readMayaPoints<double>(frames[index]) : readMayaPoints<float>(frames[index]);
    };
    return series;
}

} // namespace rigkiln
