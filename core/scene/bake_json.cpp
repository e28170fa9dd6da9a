#include "core/scene/bake_json.h"

#include "core/vat/preset.h"

namespace rigkiln {

namespace {

QJsonArray describe(const std::vector<std::string>& names) {
    return toJsonArray(names, QString::fromStdString);
}

std::vector<std::string> readNames(const Json& json) {
    std::vector<std::string> names;
    std::ranges::transform(json.items(), std::back_inserter(names), &Json::text);
    return names;
}

} // namespace

QJsonObject toJson(const BakeSettings& bake) {
    QJsonObject ranges;
    for (const auto& [clip, range] : bake.ranges) {
        ranges[QString::fromStdString(clip)] = QJsonArray{toJson(range.from), toJson(range.to)};
    }
    QJsonObject json{{"preset", toJson(presets[bake.preset])},
                     {"mode", toJson(vatModes[bake.mode])},
                     {"fps", toJson(bake.fps)},
                     {"format", toJson(vatFormats[bake.format])},
                     {"maxSize", bake.maxSize},
                     {"powerOfTwo", bake.powerOfTwo},
                     {"normals", toJson(normalPlaces[bake.normals])},
                     {"tangents", toJson(switches[bake.tangents])},
                     {"clips", describe(bake.clips)},
                     {"meshes", describe(bake.meshes)},
                     {"ranges", ranges},
                     {"loop", toJson(switches[bake.loop])},
                     {"closeLoops", bake.closeLoops},
                     {"rootMotion", toJson(rootMotions[bake.rootMotion])},
                     {"rootJoint", toJson(bake.rootJoint)},
                     {"sockets", describe(bake.sockets)},
                     {"lods", bake.lods},
                     {"maxError", toJson(bake.budget.maxError)},
                     {"keepFormat", bake.budget.keepFormat},
                     {"mostFps", toJson(bake.budget.mostFps)},
                     {"verify", bake.verify}};
    if (!bake.name.empty()) {
        json["name"] = toJson(bake.name);
    }
    return json;
}

BakeSettings readBake(const Json& json) {
    BakeSettings bake;
    json.allowOnly(toJson(bake).keys() << "folder" << "name");
    applyPreset(json["preset"].choiceOr(presets, bake.preset), bake);
    bake.mode = json["mode"].choiceOr(vatModes, bake.mode);
    bake.fps = json["fps"].numberOr(bake.fps);
    bake.format = json["format"].choiceOr(vatFormats, bake.format);
    bake.maxSize = static_cast<int>(json["maxSize"].integerOr(bake.maxSize));
    bake.powerOfTwo = json["powerOfTwo"].flagOr(bake.powerOfTwo);
    bake.normals = json["normals"].choiceOr(normalPlaces, bake.normals);
    bake.tangents = json["tangents"].choiceOr(switches, bake.tangents);
    bake.clips = readNames(json["clips"]);
    bake.meshes = readNames(json["meshes"]);
    for (const std::string& clip : json["ranges"].keys()) {
        const std::vector<float> ends = json["ranges"][clip].numbers(2);
        bake.ranges[clip] = {ends[0], ends[1]};
    }
    bake.loop = json["loop"].choiceOr(switches, bake.loop);
    bake.closeLoops = json["closeLoops"].flagOr(bake.closeLoops);
    bake.rootMotion = json["rootMotion"].choiceOr(rootMotions, bake.rootMotion);
    bake.rootJoint = json["rootJoint"].textOr("");
    bake.sockets = readNames(json["sockets"]);
    bake.lods = static_cast<int>(json["lods"].integerOr(bake.lods));
    bake.budget = {json["maxError"].numberOr(0), json["keepFormat"].flagOr(false),
                   json["mostFps"].numberOr(bake.budget.mostFps)};
    bake.verify = json["verify"].flagOr(bake.verify);
    bake.name = json["name"].textOr("");
    return bake;
}

} // namespace rigkiln
