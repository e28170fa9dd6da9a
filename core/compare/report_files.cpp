#include "core/base/parallel.h"
#include "core/compare/pictures.h"
#include "core/compare/report.h"
#include "core/export/staging.h"
#include "core/scene/project.h"

#include <QJsonDocument>

namespace rigkiln {

namespace {

void addImages(const CompareRun& run, ReportImages& images) {
    const CapturePair& pair = run.worst->pair;
    std::vector<std::pair<std::string, QImage>> pictures;
    for (const StageVerdict& verdict : run.worst->verdict.stages) {
        const FrameStage stage = verdict.stage;
        if (pair.itemCount(stage) > 0) {
            pictures.emplace_back(imageName(run, stage, "reference"), stagePicture(pair, stage, Side::Reference));
            pictures.emplace_back(imageName(run, stage, "subject"), stagePicture(pair, stage, Side::Subject));
            pictures.emplace_back(imageName(run, stage, "difference"), differencePicture(pair, verdict));
        }
    }
    pictures.emplace_back(imageName(run, FrameStage::Colour, "flip"),
                          flipPicture(pair.capture(Side::Reference).colour, pair.capture(Side::Subject).colour));
    std::vector<QByteArray> encoded(pictures.size());
    parallelEach(pictures.size(), [&](std::size_t i) { encoded[i] = encodePng(pictures[i].second); });
    for (std::size_t i = 0; i < pictures.size(); ++i) {
        images[pictures[i].first] = encoded[i];
    }
}

/// Every name that a report may have written there; none unless it holds a report.
std::vector<std::string> earlierFiles(const Path& key) {
    const QJsonValue earlier = QJsonValue::fromJson(readFile(key).value_or(QByteArray()));
    std::vector<std::string> names;
    for (const QJsonValue backend : earlier["backends"].toArray()) {
        const CompareRun run{.parties = {Party(), Party{backend["backend"].toString().toStdString()}}};
        for (std::size_t stage = 0; stage < frameStages.words.size(); ++stage) {
            for (const char* view : {"reference", "subject", "difference", "flip"}) {
                names.push_back(toText(toPath(imageName(run, static_cast<FrameStage>(stage), view)).filename()));
            }
        }
        names.emplace_back(worstProjectName);
    }
    return names;
}

} // namespace

std::string imageName(const CompareRun& run, FrameStage stage, std::string_view view) {
    return std::format("{}-{}-{}.png", run.party(Side::Subject).backend, frameStages[stage], view);
}

Result<> writeReport(const CompareReport& report, const Path& folder) {
    const Path key = absolutePath(folder) / "report.json";
    if (isFile(folder / "index.html") && !isFile(key)) {
        return fail("{}: its index.html is not a report's; choose another folder", toText(folder));
    }
    RK_TRY(staging, Staging::begin(key));
    ReportImages files;
    for (const CompareRun& run : report.runs) {
        if (run.worst) {
            addImages(run, files);
        }
    }
    files["index.html"] = reportHtml(report, files);
    files["junit.xml"] = reportJunit(report);
    if (const CompareRun* run = report.worstRun()) {
        const Shot& shot = run->worst->shot;
        Scene scene = report.scene;
        scene.time = shot.time;
        scene.camera = shot.camera;
        scene.picture = {shot.size, shot.samples};
        files[std::string(worstProjectName)] = encodeProject(scene, key.parent_path());
    }
    std::vector<std::string> names;
    for (const auto& [name, bytes] : files) {
        RK_CHECK(writeFile(staging->folder() / toPath(name), bytes));
        names.push_back(name);
    }
    RK_CHECK(writeFile(staging->folder() / "report.json", QJsonDocument(reportJson(report)).toJson()));
    return staging->commit(names, earlierFiles(key));
}

} // namespace rigkiln
