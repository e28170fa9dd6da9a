#include "core/documents/project/look_json.h"

#include "core/playback/crowd/settings.h"

namespace rigkiln {

QJsonObject toJson(const Look& look) {
    QJsonObject json{{"sky", toJson(builtInSkies[look.sky])},
                     {"skyFile", toJson(toText(look.skyFile))},
                     {"sunElevation", look.sunElevation ? toJson(*look.sunElevation) : QJsonValue()},
                     {"toneMapping", toJson(toneMappings[look.toneMapping])},
                     {"background", toJson(backgrounds[look.background])},
                     {"backgroundColour", toJson(colourText(look.backgroundColour))},
                     {"floor", toJson(floors[look.floor])},
                     {"floorColour", toJson(colourText(look.floorColour))}};
    for (const LookNumber& number : lookNumbers) {
        json[QString::fromUtf8(number.key)] = toJson(look.*number.value);
    }
    return json;
}

Look readLook(const Json& json) {
    Look look;
    json.allowOnly(toJson(look).keys());
    const auto colourOr = [](const Json& colour, glm::u8vec3 fallback) {
        const Result<glm::u8vec3> read = colour.present() ? parseColour(colour.text()) : fallback;
        if (!read) {
            reject("{}: {}", colour.place(), read.error().message);
        }
        return *read;
    };
    look.sky = json["sky"].choiceOr(builtInSkies, look.sky);
    look.skyFile = toPath(json["skyFile"].textOr(""));
    if (json["sunElevation"].present()) {
        look.sunElevation = json["sunElevation"].number();
    }
    look.toneMapping = json["toneMapping"].choiceOr(toneMappings, look.toneMapping);
    look.background = json["background"].choiceOr(backgrounds, look.background);
    look.backgroundColour = colourOr(json["backgroundColour"], look.backgroundColour);
    look.floor = json["floor"].choiceOr(floors, look.floor);
    look.floorColour = colourOr(json["floorColour"], look.floorColour);
    for (const LookNumber& number : lookNumbers) {
        look.*number.value = json[number.key].numberOr(look.*number.value);
    }
    return look;
}

} // namespace rigkiln
