#include "core/documents/project/cloth_json.h"

namespace rigkiln {
namespace {

QJsonObject describe(const Collider& collider) {
    return {{"joint", toJson(collider.joint)},
            {"from", toJson(collider.from)},
            {"to", toJson(collider.to)},
            {"fromRadius", toJson(collider.fromRadius)},
            {"toRadius", toJson(collider.toRadius)}};
}

Collider readCollider(const Json& json) {
    json.allowOnly(describe(Collider()).keys());
    const glm::vec3 from = json["from"].vec3();
    const float radius = json["fromRadius"].number();
    return {json["joint"].text(), from, json["to"].vec3Or(from), radius, json["toRadius"].numberOr(radius)};
}

QJsonObject describe(const BrushStamp& stamp) {
    return {{"paint", toJson(paints[stamp.paint])},
            {"centre", toJson(stamp.centre)},
            {"radius", toJson(stamp.radius)},
            {"value", toJson(stamp.value)}};
}

BrushStamp readStamp(const Json& json) {
    json.allowOnly(describe(BrushStamp()).keys());
    return {json["paint"].choiceOr(paints, Paint::Pin), json["centre"].vec3(), json["radius"].number(),
            json["value"].numberOr(1)};
}

QJsonObject describe(const ClothSettings& garment) {
    const auto each = [](const auto& item) { return describe(item); };
    QJsonObject json{
        {"mesh", toJson(garment.mesh)},
        {"followers", toJsonArray(garment.followers, QString::fromStdString)},
        {"gravity", toJson(garment.gravity)},
        {"wind", toJson(garment.wind)},
        {"keepFolds", garment.keepFolds},
        {"tethers", garment.tethers},
        {"pins", toJson(pinRules[garment.pins])},
        {"pinJoint", toJson(garment.pinJoint)},
        {"dabs", toJsonArray(garment.stamps, each)},
        {"colliders", garment.colliders ? QJsonValue(toJsonArray(*garment.colliders, each)) : QJsonValue()}};
    for (const ClothNumber<float>& number : clothFloats()) {
        json[QString::fromUtf8(number.name)] = toJson(garment.*number.member);
    }
    for (const ClothNumber<int>& number : clothIntegers()) {
        json[QString::fromUtf8(number.name)] = garment.*number.member;
    }
    return json;
}

ClothSettings readGarment(const Json& json) {
    ClothSettings garment;
    json.allowOnly(describe(garment).keys());
    garment.mesh = json["mesh"].text();
    std::ranges::transform(json["followers"].items(), std::back_inserter(garment.followers), &Json::text);
    garment.gravity = json["gravity"].vec3Or(garment.gravity);
    garment.wind = json["wind"].vec3Or(garment.wind);
    garment.keepFolds = json["keepFolds"].flagOr(garment.keepFolds);
    garment.tethers = json["tethers"].flagOr(garment.tethers);
    garment.pins = json["pins"].choiceOr(pinRules, garment.pins);
    garment.pinJoint = json["pinJoint"].textOr("");
    std::ranges::transform(json["dabs"].items(), std::back_inserter(garment.stamps), readStamp);
    if (json["colliders"].present()) {
        std::ranges::transform(json["colliders"].items(), std::back_inserter(garment.colliders.emplace()),
                               readCollider);
    }
    for (const ClothNumber<float>& number : clothFloats()) {
        garment.*number.member = json[number.name].numberOr(garment.*number.member);
    }
    for (const ClothNumber<int>& number : clothIntegers()) {
        garment.*number.member = static_cast<int>(json[number.name].integerOr(garment.*number.member));
    }
    return garment;
}

} // namespace

QJsonObject toJson(const ClothScene& cloth) {
    return {{"step", toJson(cloth.step)},
            {"preRoll", toJson(cloth.preRoll)},
            {"loop", cloth.loop},
            {"garments", toJsonArray(cloth.garments, [](const ClothSettings& garment) { return describe(garment); })}};
}

ClothScene readCloth(const Json& json) {
    ClothScene cloth;
    json.allowOnly(toJson(cloth).keys());
    cloth.step = json["step"].numberOr(cloth.step);
    cloth.preRoll = json["preRoll"].numberOr(cloth.preRoll);
    cloth.loop = json["loop"].flagOr(cloth.loop);
    std::ranges::transform(json["garments"].items(), std::back_inserter(cloth.garments), readGarment);
    return cloth;
}

} // namespace rigkiln
