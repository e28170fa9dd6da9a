#include "core/documents/project/crowd_json.h"

namespace rigkiln {

namespace {

std::vector<std::string> readLabels(const Json& json) {
    std::vector<std::string> labels;
    std::ranges::transform(json.items(), std::back_inserter(labels), &Json::text);
    return labels;
}

QJsonArray labelsJson(const std::vector<std::string>& labels) {
    return toJsonArray(labels, QString::fromStdString);
}

/// An empty source stands for none, and is no path.
std::string converted(const std::string& source, const SourceConverter& convert) {
    return source.empty() ? source : convert(source);
}
/// A role's keys lie among those of the crowd, or of an extra.
void addRole(QJsonObject& json, const Role& role, const SourceConverter& convert) {
    json["tinted"] = labelsJson(role.tinted);
    json["tintMask"] = toJson(converted(role.tintMask, convert));
    json["group"] = toJson(role.group);
    json["colours"] = toJsonArray(role.colours, [](glm::u8vec3 colour) { return toJson(colourText(colour)); });
    json["props"] = toJsonArray(role.props, labelsJson);
    json["facing"] = role.facing ? toJson(*role.facing) : QJsonValue();
}

Role readRole(const Json& json, const SourceConverter& convert) {
    Role role{.group = json["group"].textOr(""),
              .tinted = readLabels(json["tinted"]),
              .tintMask = converted(json["tintMask"].textOr(""), convert)};
    for (const Json& colour : json["colours"].items()) {
        role.colours.push_back(orReject(parseColour(colour.text())));
    }
    std::ranges::transform(json["props"].items(), std::back_inserter(role.props), readLabels);
    if (json["facing"].present()) {
        role.facing = json["facing"].number();
    }
    return role;
}

} // namespace

QJsonObject toJson(const CrowdSettings& crowd, const SourceConverter& convert) {
    QJsonObject json{{"shown", crowd.shown},
                     {"count", crowd.count},
                     {"seed", qint64{crowd.seed}},
                     {"placement", toJson(placements[crowd.placement])},
                     {"behaviour", toJson(behaviours[crowd.behaviour])},
                     {"clips", labelsJson(crowd.clips)},
                     {"ground", toJson(converted(crowd.ground, convert))},
                     {"positions", toJson(converted(crowd.positions, convert))},
                     {"path", toJsonArray(crowd.path, [](glm::vec3 point) { return toJson(point); })},
                     {"lanes", crowd.lanes},
                     {"formation", toJson(formations[crowd.formation])},
                     {"formationSize", crowd.formationSize},
                     {"files", crowd.files},
                     {"focus", crowd.focus ? QJsonValue(toJson(*crowd.focus)) : QJsonValue()},
                     {"skinned", crowd.skinned},
                     {"crossover", crowd.crossover ? toJson(*crowd.crossover) : QJsonValue()}};
    for (const CrowdNumber& number : crowdNumbers) {
        json[QString::fromUtf8(number.key)] = toJson(crowd.*number.value);
    }
    addRole(json, crowd.role, convert);
    json["extras"] = toJsonArray(crowd.extras, [&](const Extra& extra) {
        QJsonObject own{{"source", toJson(converted(extra.source, convert))},
                        {"clips", labelsJson(extra.clips)},
                        {"share", toJson(extra.fraction)},
                        {"height", toJson(extra.height)}};
        addRole(own, extra.role, convert);
        return own;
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
    crowd.role = readRole(json, convert);
    crowd.ground = converted(json["ground"].textOr(""), convert);
    crowd.positions = converted(json["positions"].textOr(""), convert);
    std::ranges::transform(json["path"].items(), std::back_inserter(crowd.path), &Json::vec3);
    crowd.lanes = static_cast<int>(json["lanes"].integerOr(crowd.lanes));
    crowd.formation = json["formation"].choiceOr(formations, crowd.formation);
    crowd.formationSize = static_cast<int>(json["formationSize"].integerOr(crowd.formationSize));
    crowd.files = static_cast<int>(json["files"].integerOr(crowd.files));
    if (json["focus"].present()) {
        crowd.focus = json["focus"].vec3();
    }
    crowd.skinned = static_cast<int>(json["skinned"].integerOr(crowd.skinned));
    if (json["crossover"].present()) {
        crowd.crossover = json["crossover"].number();
    }
    for (const CrowdNumber& number : crowdNumbers) {
        crowd.*number.value = json[number.key].numberOr(crowd.*number.value);
    }
    for (const Json& extra : json["extras"].items()) {
        extra.allowOnly(
            {"source", "clips", "share", "height", "group", "colours", "props", "facing", "tinted", "tintMask"});
        crowd.extras.push_back({converted(extra["source"].textOr(""), convert), readLabels(extra["clips"]),
                                extra["share"].numberOr(1), extra["height"].numberOr(1), readRole(extra, convert)});
    }
    return crowd;
}

} // namespace rigkiln
