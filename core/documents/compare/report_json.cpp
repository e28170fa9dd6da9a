#include "core/base/json.h"
#include "core/documents/compare/report.h"
#include "core/documents/project/project.h"

namespace rigkiln {

namespace {

/// Caps a number at 1e30, since JSON has no infinity, and null would read as "no error".
QJsonValue number(double value) {
    return toJson(static_cast<float>(std::min(value, 1e30)));
}

QJsonValue indexOrNull(int index) {
    return index < 0 ? QJsonValue() : index;
}

QJsonValue firstStageOf(const FrameVerdict* frame) {
    return frame == nullptr || frame->firstFailure() == nullptr ? QJsonValue()
                                                                : toJson(frameStages[frame->firstFailure()->stage]);
}

QJsonObject describeWorst(const WorstItem& worst) {
    const CaptureLocation& place = worst.place;
    return {{"pixel", place.pixel.x < 0 ? QJsonValue() : QJsonArray{place.pixel.x, place.pixel.y}},
            {"mesh", place.mesh.empty() ? QJsonValue() : toJson(place.mesh)},
            {"instance", indexOrNull(place.instance)},
            {"vertex", indexOrNull(place.vertex)},
            {"particle", indexOrNull(place.particle)},
            {"joints", toJsonArray(place.joints,
                                   [](const auto& joint) {
                                       return QJsonObject{{"name", toJson(joint.first)},
                                                          {"weight", toJson(joint.second)}};
                                   })},
            {"reference", toJson(worst.values[0])},
            {"subject", toJson(worst.values[1])}};
}

QJsonObject describeStage(const StageVerdict& stage) {
    QJsonObject json{{"stage", toJson(frameStages[stage.stage])},
                     {"status", toJson(outcomes[stage.outcome])},
                     {"summary", toJson(stage.summary)}};
    if (stage.outcome == Outcome::Absent || stage.outcome == Outcome::NotRun) {
        return json;
    }
    json["time"] = stage.time;
    json["unit"] = toJson(errorUnits[stage.stage]);
    json["tolerance"] = number(stage.tolerance);
    json["compared"] = qint64{stage.compared};
    json["differing"] = qint64{stage.differing};
    json["allowed"] = qint64{stage.allowed};
    json["ties"] = qint64{stage.ties};
    json["worst_error"] = number(stage.worstError);
    if (stage.worstLength) {
        json["worst_mm"] = number(1000 * *stage.worstLength);
    }
    json["rms_error"] = number(stage.rmsError);
    json["load"] = number(stage.load);
    json["worst"] = stage.worst ? describeWorst(*stage.worst) : QJsonValue();
    if (stage.colour) {
        json["psnr"] = number(stage.colour->psnr);
        json["mean_flip"] = number(stage.colour->meanFlip);
        json["mean_flip_with_ties"] = number(stage.colour->flipWithTies);
        json["picture_flip"] = number(stage.colour->pictureFlip);
    }
    return json;
}

QJsonObject describeFrame(const FrameVerdict& frame) {
    return {{"time", frame.time},
            {"first_stage", firstStageOf(&frame)},
            {"covered_pixels", qint64{frame.covered}},
            {"stages", toJsonArray(frame.stages, describeStage)}};
}

QJsonObject describeParity(const ClothParity& parity) {
    using Sample = ClothParity::Sample;
    return {{"agrees", parity.agrees()},
            {"worst_mm", number(1000 * parity.worst(&Sample::device))},
            {"control_worst_mm", number(1000 * parity.worst(&Sample::control))},
            {"samples", toJsonArray(parity.samples, [](const Sample& sample) {
                 return QJsonObject{{"frame", sample.frame},
                                    {"worst_mm", number(1000 * sample.device.worst)},
                                    {"rms_mm", number(1000 * sample.device.rms)},
                                    {"control_worst_mm", number(1000 * sample.control.worst)},
                                    {"control_rms_mm", number(1000 * sample.control.rms)}};
             })}};
}

QJsonObject describeRun(const CompareRun& run) {
    QJsonObject json = run.worst ? describeFrame(run.worst->verdict) : QJsonObject{{"reason", toJson(run.notRun)}};
    json["backend"] = toJson(run.renderer(Side::Subject).backend);
    json["status"] = toJson(outcomes[run.outcome()]);
    if (run.worst) {
        json["device"] = toJson(run.renderer(Side::Subject).device);
        json["driver"] = toJson(run.renderer(Side::Subject).driver);
        json["reference"] = QJsonObject{{"backend", toJson(run.renderer(Side::Reference).backend)},
                                        {"device", toJson(run.renderer(Side::Reference).device)},
                                        {"driver", toJson(run.renderer(Side::Reference).driver)}};
        json["cause"] = run.cause ? toJson(*run.cause) : QJsonValue();
        json["picture"] = toJson(PictureSettings{run.worst->request.size, run.worst->request.samples});
        json["frames"] = toJsonArray(run.frames, describeFrame);
        json["stages"] = toJsonArray(run.verdicts(), describeStage);
        json["turned_off"] = toJsonArray(run.turnedOff, [](FrameStage stage) { return toJson(frameStages[stage]); });
    }
    if (run.cloth) {
        json["cloth"] = describeParity(*run.cloth);
    }
    return json;
}

} // namespace

void addToJson(const RunInfo& info, QJsonObject& json) {
    QJsonObject versions;
    for (const auto& [name, version] : info.versions) {
        versions[QString::fromStdString(name)] = toJson(version);
    }
    json["date"] = toJson(info.date);
    json["label"] = toJson(info.label);
    json["command"] = toJson(info.command);
    json["versions"] = versions;
}

RunInfo readRunInfo(const Json& json) {
    RunInfo info{json["date"].textOr(""), json["label"].textOr(""), json["command"].textOr("")};
    for (const std::string& name : json["versions"].keys()) {
        info.versions[name] = json["versions"][name].text();
    }
    return info;
}

QJsonObject reportJson(const CompareReport& report) {
    const CompareRun* worst = report.worstRun();
    QJsonObject json{{"format", reportFormat},
                     {"version", 1},
                     {"source", toJson(report.scene.source)},
                     {"clip", toJson(report.scene.clip)},
                     {"passed", report.outcome() == Outcome::Passed},
                     {"status", toJson(outcomes[report.outcome()])},
                     {"first_stage", firstStageOf(worst != nullptr ? &worst->worst->verdict : nullptr)},
                     {"injected", report.injected.empty() ? QJsonValue() : toJson(report.injected)},
                     {"tolerances", toJson(report.scene.tolerances)},
                     {"backends", toJsonArray(report.runs, describeRun)}};
    if (!report.asset.empty()) {
        json["asset"] = toJson(report.asset);
    }
    addToJson(report.info, json);
    return json;
}

} // namespace rigkiln
