#include "core/documents/project/crowd_json.h"

namespace rigkiln {

namespace {

std::vector<std::string> readLabels(const Json& json) {
    std::vector<std::string> labels;
    std::ranges::transform(json.items(), std::back_inserter(labels), &Json::text);
    return labels;
}

} // namespace

QJsonObject toJson(const CrowdSettings& crowd, const SourceConverter& convert) {
    QJsonObject json{{"shown", crowd.shown},
                     {"count", crowd.count},
                     {"seed", qint64{crowd.seed}},
                     {"placement", toJson(placements[crowd.placement])},
                     {"behaviour", toJson(behaviours[crowd.behaviour])},
                     {"clips", toJsonArray(crowd.clips, QString::fromStdString)},
                     {"skinned", crowd.skinned},
                     {"crossover", crowd.crossover ? toJson(*crowd.crossover) : QJsonValue()}};
    for (const CrowdNumber& number : crowdNumbers) {
        json[QString::fromUtf8(number.key)] = toJson(crowd.*number.value);
    }
    json["extras"] = toJsonArray(crowd.extras, [&](const Extra& extra) {
        return QJsonObject{{"source", toJson(convert(extra.source))},
                           {"clips", toJsonArray(extra.clips, QString::fromStdString)},
                           {"share", toJson(extra.fraction)},
                           {"height", toJson(extra.height)}};
    });
    return json;
}

CrowdSettings readCrowd(const Json& json, const SourceConverter& convert) {
    CrowdSettings crowd;
    json.allowOnly(toJson(crowd, convert).keys());
    crowd.shown = json["shown"].flagOr(crowd.shown);
    crowd.count = static_cast<int>(json["count"].integerOr(crowd.count));
    crowd.seed = static_cast<std::uint32_t>(json["seed"].integerOr(crowd.seed));
    crowd.placement = json["placement"].choiceOr(placements, crowd.placement);
    crowd.behaviour = json["behaviour"].choiceOr(behaviours, crowd.behaviour);
    crowd.clips = readLabels(json["clips"]);
    crowd.skinned = static_cast<int>(json["skinned"].integerOr(crowd.skinned));
    if (json["crossover"].present()) {
        crowd.crossover = json["crossover"].number();
    }
    for (const CrowdNumber& number : crowdNumbers) {
        crowd.*number.value = json[number.key].numberOr(crowd.*number.value);
    }
    for (const Json& extra : json["extras"].items()) {
        extra.allowOnly({"source", "clips", "share", "height"});
        crowd.extras.push_back({convert(extra["source"].text()), readLabels(extra["clips"]), extra["share"].numberOr(1),
                                extra["height"].numberOr(1)});
    }
    return crowd;
}

} // namespace rigkiln
