#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/documents/compare/pictures.h"
#include "core/documents/compare/report.h"
#include "core/documents/project/project.h"

#include <QJsonDocument>

namespace rigkiln {

namespace {

void addImages(const CompareRun& run, std::span<const FrameStage> stages, ReportImages& images) {
    const std::string& backend = run.renderer(Side::Subject).backend;
    std::vector<std::pair<std::string, QImage>> pictures;
    for (const FrameStage stage : stages) {
        const StageVerdict& verdict = run.decidingFrame(stage).verdict[stage];
        if (const CapturePair& pair = run.decidingFrame(stage).pair; pair.itemCount(stage) > 0) {
            pictures.emplace_back(imageName(backend, stage, "reference"), stagePicture(pair, stage, Side::Reference));
            pictures.emplace_back(imageName(backend, stage, "subject"), stagePicture(pair, stage, Side::Subject));
            pictures.emplace_back(imageName(backend, stage, "difference"), differencePicture(pair, verdict));
        }
    }
    const CapturePair& pair = run.decidingFrame(FrameStage::Colour).pair;
    pictures.emplace_back(imageName(backend, FrameStage::Colour, "flip"),
                          flipPicture(pair.capture(Side::Reference).colour, pair.capture(Side::Subject).colour));
    std::vector<QByteArray> encoded(pictures.size());
    parallelEach(pictures.size(), [&](std::size_t i) { encoded[i] = encodePng(pictures[i].second); });
    for (std::size_t i = 0; i < pictures.size(); ++i) {
        images[pictures[i].first] = encoded[i];
    }
}

/// Every name that a report on these backends may have, but that of report.json.
std::vector<std::string> possibleNames(std::span<const std::string> backends) {
    std::vector<std::string> names{"index.html", "junit.xml", std::string(worstProjectName)};
    for (const std::string& backend : backends) {
        for (std::size_t stage = 0; stage < frameStages.words.size(); ++stage) {
            for (const char* view : {"reference", "subject", "difference"}) {
                names.push_back(imageName(backend, static_cast<FrameStage>(stage), view));
            }
        }
        names.push_back(imageName(backend, FrameStage::Colour, "flip"));
    }
    return names;
}

/// Rigkiln 0.1.0 kept no list of a report's files, so they are known by their names, and the page by its content too.
EarlierOutput unlistedReport(const QJsonValue& json, const Scene& scene, const Path& folder) {
    std::vector<std::string> backends;
    for (const QJsonValue backend : json["backends"].toArray()) {
        backends.push_back(fileNamePart(backend["backend"].toString().toStdString()));
    }
    EarlierOutput earlier{{FileRecord::measure(folder, reportKey)}};
    for (const std::string& name : possibleNames(backends)) {
        if (name != "index.html" || readFile(folder / name).value_or(QByteArray()).contains("Compared by Rigkiln")) {
            earlier.files.push_back(FileRecord::measure(folder, name));
        }
    }
    if (const Path source = toPath(json["source"].toString()).filename(); source != toPath(scene.source).filename()) {
        earlier.otherOwner = formatted("the output for \"{}\"", toText(source));
    }
    return earlier;
}

ListedOutput reportIn(const Path& folder, const Scene& scene, const WritePolicy& policy) {
    ListedOutput output(folder / reportKey, reportFormat, scene.source, policy);
    if (const QJsonValue json = QJsonValue::fromJson(readFile(folder / reportKey).value_or(QByteArray()));
        json["format"] == reportFormat && json["files"].isUndefined()) {
        output.setEarlier(unlistedReport(json, scene, folder));
    }
    return output;
}

} // namespace

std::string imageName(std::string_view backend, FrameStage stage, std::string_view view) {
    return formatted("{}-{}-{}.png", backend, frameStages[stage], view);
}

ReportImages reportImages(const CompareReport& report, std::span<const FrameStage> stages) {
    ReportImages images;
    for (const CompareRun& run : report.runs) {
        if (run.worst) {
            addImages(run, stages, images);
        }
    }
    return images;
}

Result<> claimReport(const Scene& scene, std::span<const std::string> backends, const Path& folder,
                     const WritePolicy& policy) {
    RK_CHECK(reportIn(folder, scene, policy).claim(possibleNames(backends)));
    return makeFolder(folder);
}

Result<QJsonObject> writeReport(const CompareReport& report, const Path& folder, const WritePolicy& policy) {
    using enum FrameStage;
    ReportImages files =
        reportImages(report, std::array{Cloth, Vertices, Coverage, Depth, Normals, Motion, Shadow, Skin, Colour});
    files["index.html"] = reportHtml(report, files, report.worstRun() != nullptr ? report.replayCommand(folder) : "");
    files["junit.xml"] = reportJunit(report);
    if (const CompareRun* run = report.worstRun()) {
        const FrameRequest& request = run->worst->request;
        Scene scene = report.scene;
        scene.time = request.time;
        scene.camera = request.camera;
        scene.picture = {request.size, request.samples};
        files[std::string(worstProjectName)] = encodeProject(scene, absolutePath(folder / reportKey).parent_path());
    }
    return reportIn(folder, report.scene, policy).write(reportJson(report), files);
}

} // namespace rigkiln
