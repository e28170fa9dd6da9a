#include "core/documents/project/cloth_json.h"

#include "core/assets/cloth/presets.h"

namespace rigkiln {
namespace {

QJsonObject describe(const Collider& collider) {
    return {{"shape", toJson(colliderShapes[collider.shape])},
            {"joint", toJson(collider.joint)},
            {"from", toJson(collider.from)},
            {"to", toJson(collider.to)},
            {"turn", toJson(collider.turn)},
            {"fromRadius", toJson(collider.fromRadius)},
            {"toRadius", toJson(collider.toRadius)}};
}

Collider readCollider(const Json& json) {
    json.allowOnly(describe(Collider()).keys());
    Collider collider{json["joint"].textOr(""), json["from"].vec3()};
    collider.shape = json["shape"].choiceOr(colliderShapes, collider.shape);
    const bool isCapsule = collider.shape == ColliderShape::Capsule;
    collider.to = isCapsule ? json["to"].vec3Or(collider.from) : json["to"].vec3();
    collider.fromRadius = isCapsule ? json["fromRadius"].number() : json["fromRadius"].numberOr(collider.fromRadius);
    collider.toRadius = json["toRadius"].numberOr(collider.fromRadius);
    collider.turn = json["turn"].vec3Or(collider.turn);
    return collider;
}

QJsonValue describe(const std::optional<glm::vec3>& vector) {
    return vector ? QJsonValue(toJson(*vector)) : QJsonValue();
}

QJsonObject describe(const ClipConditions& conditions) {
    return {{"wind", describe(conditions.wind)},
            {"travel", describe(conditions.travel)},
            {"settle", toJson(conditions.settle)},
            {"after", toJson(conditions.after)}};
}

ClipConditions readConditions(const Json& json) {
    json.allowOnly(describe(ClipConditions()).keys());
    const auto vectorAt = [&](const char* key) {
        return json[key].present() ? std::optional(json[key].vec3()) : std::nullopt;
    };
    return {vectorAt("wind"), vectorAt("travel"), json["settle"].numberOr(0), json["after"].textOr("")};
}

constexpr auto garmentSwitches =
    std::to_array<std::pair<const char*, bool ClothSettings::*>>({{"keepFolds", &ClothSettings::keepFolds},
                                                                  {"tethers", &ClothSettings::tethers},
                                                                  {"subdivide", &ClothSettings::subdivides},
                                                                  {"subdivideMesh", &ClothSettings::subdividesMesh},
                                                                  {"ground", &ClothSettings::hitsGround},
                                                                  {"selfCollision", &ClothSettings::hitsItself},
                                                                  {"garmentCollision", &ClothSettings::hitsGarments}});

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
        {"pins", toJson(pinRules[garment.pins])},
        {"pinJoint", toJson(garment.pinJoint)},
        {"dabs", toJsonArray(garment.stamps, each)},
        {"colliders", garment.colliders ? QJsonValue(toJsonArray(*garment.colliders, each)) : QJsonValue()}};
    for (const auto& [key, member] : garmentSwitches) {
        json[key] = garment.*member;
    }
    for (const ClothNumber<float>& number : clothFloats()) {
        json[QString::fromUtf8(number.name)] = toJson(garment.*number.member);
    }
    for (const ClothNumber<int>& number : clothIntegers()) {
        json[QString::fromUtf8(number.name)] = garment.*number.member;
    }
    return json;
}

/// What the keys that a garment leaves out stand for. One of version 1 keeps its particles and its motion, and meets
/// the floor only if it meets a body.
ClothSettings defaultsOf(const Json& json, int version) {
    ClothSettings garment;
    if (version == 1) {
        garment.subdivides = garment.hitsItself = garment.hitsGarments = false;
        garment.hitsGround = !json["colliders"].present() || !json["colliders"].items().empty();
        garment.friction = 0;
        // Its rigid edges now collide, and with its few substeps would be stretched by that.
        if (garment.hitsGround && json["stretchCompliance"].numberOr(0) == 0) {
            garment.maxStretch = 0.05f;
            garment.substeps = static_cast<int>(json["substeps"].integerOr(usualSubsteps));
            garment.collisionRounds = std::max(16 / std::max(garment.substeps, 1), 2);
        }
    } else {
        garment.substeps = usualSubsteps;
        garment.iterations = 1;
    }
    if (version > 1 || json["fabric"].present()) {
        applyFabric(json["fabric"].choiceOr(fabrics, Fabric::Cotton), garment);
    }
    return garment;
}

ClothSettings readGarment(const Json& json, int version) {
    ClothSettings garment = defaultsOf(json, version);
    json.allowOnly(describe(garment).keys() << "fabric");
    garment.mesh = json["mesh"].text();
    std::ranges::transform(json["followers"].items(), std::back_inserter(garment.followers), &Json::text);
    garment.gravity = json["gravity"].vec3Or(garment.gravity);
    garment.wind = json["wind"].vec3Or(garment.wind);
    for (const auto& [key, member] : garmentSwitches) {
        garment.*member = json[key].flagOr(garment.*member);
    }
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
    QJsonObject clips;
    for (const auto& [label, conditions] : cloth.clips) {
        clips[QString::fromStdString(label)] = describe(conditions);
    }
    return {{"step", toJson(cloth.step)},
            {"live", cloth.isLive},
            {"findTravel", cloth.findsTravel},
            {"floor", cloth.floor ? toJson(*cloth.floor) : QJsonValue()},
            {"clips", clips},
            {"preRoll", toJson(cloth.preRoll)},
            {"loop", cloth.loop},
            {"garments", toJsonArray(cloth.garments, [](const ClothSettings& garment) { return describe(garment); })}};
}

ClothScene readCloth(const Json& json, int version) {
    ClothScene cloth;
    json.allowOnly(toJson(cloth).keys());
    cloth.step = json["step"].numberOr(cloth.step);
    cloth.preRoll = json["preRoll"].numberOr(cloth.preRoll);
    cloth.loop = json["loop"].flagOr(cloth.loop);
    for (const Json& garment : json["garments"].items()) {
        cloth.garments.push_back(readGarment(garment, version));
    }
    // Cloth of version 1 was set up in a live preview, with the wind of any travel put in by hand.
    const bool isOld = version == 1 && !cloth.garments.empty();
    cloth.isLive = json["live"].flagOr(isOld);
    cloth.findsTravel = json["findTravel"].flagOr(!isOld);
    cloth.floor = json["floor"].present() ? std::optional(json["floor"].number()) : std::nullopt;
    for (const std::string& label : json["clips"].keys()) {
        cloth.clips[label] = readConditions(json["clips"][label]);
    }
    return cloth;
}

} // namespace rigkiln
