#include "core/documents/project/project.h"

#include "core/assets/formats/import.h"
#include "core/baking/bake/settings_json.h"
#include "core/base/json.h"
#include "core/base/reject.h"
#include "core/documents/project/cloth_json.h"
#include "core/documents/project/crowd_json.h"
#include "core/documents/project/look_json.h"

#include <QJsonDocument>

namespace rigkiln {
namespace {

constexpr std::string_view formatName = "rigkiln-project";
constexpr int formatVersion = 2; ///< Version 1 has fewer keys, and is read by the same code.

/// Turns paths between absolute, as a scene holds them, and relative to the project's folder.
class Paths {
public:
    explicit Paths(Path folder) : folder_(std::move(folder)) {}

    [[nodiscard]] std::string write(const Path& path) const {
        const Path relative = path.lexically_relative(folder_); // This is empty across Windows drives.
        return toText(relative.empty() ? path : relative);
    }

    [[nodiscard]] Path read(const std::string& text) const {
        const Path path = (folder_ / toPath(text)).lexically_normal();
        return path.has_filename() ? path : path.parent_path();
    }

    // These convert a source, which may be a sample instead of a path.
    [[nodiscard]] std::string writeSource(const std::string& source) const {
        return source.starts_with(samplePrefix) ? source : write(toPath(source));
    }
    [[nodiscard]] std::string readSource(const std::string& source) const {
        return source.starts_with(samplePrefix) ? source : toText(read(source));
    }

private:
    Path folder_;
};

QJsonObject describe(const Camera& camera) {
    return {{"target", toJson(camera.target)},
            {"distance", toJson(camera.distance)},
            {"yaw", toJson(camera.yaw)},
            {"pitch", toJson(camera.pitch)},
            {"fieldOfView", toJson(camera.fieldOfView)}};
}

void read(const Json& json, Camera& camera) {
    camera.target = json["target"].vec3();
    camera.distance = json["distance"].number();
    camera.yaw = json["yaw"].numberOr(camera.yaw);
    camera.pitch = json["pitch"].numberOr(camera.pitch);
    camera.fieldOfView = json["fieldOfView"].numberOr(camera.fieldOfView);
}

QJsonObject describe(const PictureSettings& picture) {
    return {{"width", picture.size.x}, {"height", picture.size.y}, {"samples", picture.samples}};
}

void read(const Json& json, PictureSettings& picture) {
    picture.size = {json["width"].integerOr(picture.size.x), json["height"].integerOr(picture.size.y)};
    picture.samples = static_cast<int>(json["samples"].integerOr(picture.samples));
}

QJsonObject describe(const Tolerances& tolerances) {
    QJsonObject json;
    for (const ToleranceField& field : toleranceFields) {
        json[QString::fromUtf8(field.key)] = toJson(tolerances.*field.value);
    }
    return json;
}

void read(const Json& json, Tolerances& tolerances) {
    for (const ToleranceField& field : toleranceFields) {
        tolerances.*field.value = json[field.key].numberOr(tolerances.*field.value);
    }
}

QJsonObject describe(const SkinningChoice& choice) {
    return {{"method", toJson(skinMethods[choice.method])}, {"blend", toJson(choice.blend)}, {"points", choice.points}};
}

void read(const Json& json, SkinningChoice& choice) {
    choice = {json["method"].choiceOr(skinMethods, choice.method), json["blend"].numberOr(choice.blend),
              json["points"].flagOr(choice.points)};
}

QJsonObject describe(const Skin& skin) {
    return {
        {"radius", toJson(skin.radius)}, {"colour", toJson(skin.colour)}, {"transmission", toJson(skin.transmission)}};
}

void read(const Json& json, Skin& skin) {
    skin = {json["radius"].numberOr(skin.radius), json["colour"].vec3Or(skin.colour),
            json["transmission"].numberOr(skin.transmission)};
}

template <class T>
void readAll(const Json& json, T& settings) {
    json.allowOnly(describe(settings).keys());
    read(json, settings);
}

template <class T>
QJsonObject describe(const std::map<std::string, T>& byName) {
    QJsonObject json;
    for (const auto& [name, value] : byName) {
        json[QString::fromStdString(name)] = describe(value);
    }
    return json;
}

template <class T>
void read(const Json& json, std::map<std::string, T>& byName) {
    for (const std::string& name : json.keys()) {
        readAll(json[name], byName[name]);
    }
}

std::map<std::string, Skin> readSkins(const Json& json, int version) {
    QStringList keys = describe(Skin()).keys();
    if (version == 1) {
        keys << "profile"; // It numbered the materials that were edited together. Each has its values beside it.
    }
    std::map<std::string, Skin> skins;
    for (const std::string& name : json.keys()) {
        json[name].allowOnly(keys);
        read(json[name], skins[name]);
    }
    return skins;
}
QJsonObject describe(const TestPose& test) {
    QJsonObject turns;
    for (const auto& [node, degrees] : test.turns) {
        turns[QString::fromStdString(node)] = toJson(degrees);
    }
    QJsonObject morphs;
    for (const auto& [morph, weight] : test.morphs) {
        morphs[QString::fromStdString(morph)] = toJson(weight);
    }
    return {{"turns", turns}, {"morphs", morphs}};
}

TestPose readTestPose(const Json& json) {
    TestPose test;
    json.allowOnly(describe(test).keys());
    for (const std::string& node : json["turns"].keys()) {
        test.turns[node] = json["turns"][node].vec3();
    }
    for (const std::string& morph : json["morphs"].keys()) {
        test.morphs[morph] = json["morphs"][morph].number();
    }
    return test;
}

/// Null stands for a choice that is left to the file.
template <class Enum, std::size_t Count>
QJsonValue describe(const Names<Enum, Count>& names, std::optional<Enum> choice) {
    return choice ? toJson(names[*choice]) : QJsonValue();
}

template <class Enum, std::size_t Count>
std::optional<Enum> readChoice(const Names<Enum, Count>& names, const Json& json) {
    return json.present() ? std::optional(json.choiceOr(names, Enum())) : std::nullopt;
}

QJsonObject describe(const ClipCut& cut) {
    return {{"name", toJson(cut.name)}, {"clip", toJson(cut.clip)}, {"first", cut.first}, {"last", cut.last}};
}

void read(const Json& json, ClipCut& cut) {
    cut = {json["name"].text(), json["clip"].textOr(""), static_cast<int>(json["first"].integer()),
           static_cast<int>(json["last"].integer())};
}

QJsonObject describe(const CacheSettings& cache, const Paths& paths) {
    return {{"sourceFps", toJson(cache.sourceFps)},
            {"sequence", cache.readsSequence},
            {"particles", toJson(cache.hasParticleFile() ? paths.write(toPath(cache.particles)) : cache.particles)}};
}

CacheSettings readCacheSettings(const Json& json, const Paths& paths) {
    json.allowOnly(describe(CacheSettings(), paths).keys());
    CacheSettings cache{json["sourceFps"].numberOr(0), json["sequence"].flagOr(true), json["particles"].textOr("")};
    cache.particles = cache.hasParticleFile() ? toText(paths.read(cache.particles)) : cache.particles;
    return cache;
}
/// Gives a project of version 1 what it was made with.
void upgradeFromVersion1(Scene& scene) {
    // An engine's scenes may refer to the meshes that such a project has always baked.
    scene.bake.keepMeshes = true;
    scene.bake.meshFormat = MeshFormat::Glb;
    scene.showsHidden = true;
    scene.cache.readsSequence = false;
    constexpr float formerSpeed = 0.9f; // Every project stored this default; the speed is now found from the feet.
    scene.crowd.speed = scene.crowd.speed == formerSpeed ? 0 : scene.crowd.speed;
    // A rig's own clip from Mixamo now has its file's name.
    const std::string before(mixamoClipName);
    const std::string now = toText(toPath(scene.source).stem());
    scene.clip = scene.clip == before ? now : scene.clip;
    std::ranges::replace(scene.bake.clips, before, now);
    std::ranges::replace(scene.crowd.clips, before, now);
    if (auto range = scene.bake.ranges.extract(before)) {
        scene.bake.ranges[now] = range.mapped();
    }
    for (Extra& extra : scene.crowd.extras) {
        std::ranges::replace(extra.clips, before, toText(toPath(extra.source).stem()));
    }
}

QJsonObject describe(const Scene& scene, const Paths& paths) {
    QJsonObject boneMaps;
    for (const Path& animation : scene.animations) {
        if (scene.boneMaps.contains(animation)) {
            boneMaps[QString::fromStdString(paths.write(animation))] = toJson(scene.boneMaps.at(animation));
        }
    }
    Look look = scene.look;
    look.skyFile = look.skyFile.empty() ? Path() : toPath(paths.write(look.skyFile));
    QJsonObject bake = toJson(scene.bake);
    if (!scene.bakeFolder.empty()) {
        bake["folder"] = toJson(paths.write(scene.bakeFolder));
    }
    QJsonObject root{
        {"format", toJson(formatName)},
        {"version", formatVersion},
        {"source", toJson(paths.writeSource(scene.source))},
        {"animations", toJsonArray(scene.animations, [&](const Path& path) { return toJson(paths.write(path)); })},
        {"boneMaps", boneMaps},
        {"mergeClips", scene.mergesClips},
        {"showHidden", scene.showsHidden},
        {"springBones", scene.swingsSpringBones},
        {"cache", describe(scene.cache, paths)},
        {"cuts", toJsonArray(scene.cuts, [](const ClipCut& cut) { return describe(cut); })},
        {"unit", describe(units, scene.orientation.unit)},
        {"up", describe(upAxes, scene.orientation.up)},
        {"hidden", toJsonArray(scene.hidden, QString::fromStdString)},
        {"testPose", describe(scene.testPose)},
        {"clip", toJson(scene.clip)},
        {"restPose", scene.restPose},
        {"time", scene.time},
        {"crowd", toJson(scene.crowd, std::bind_front(&Paths::writeSource, paths))},
        {"shadows", scene.shadows},
        {"look", toJson(look)},
        {"skinning", describe(scene.skinning)},
        {"skinMaterials", describe(scene.skinMaterials)},
        {"scattering", toJson(scatterings[scene.scattering])},
        {"view", toJson(viewModes[scene.display])},
        {"joint", toJson(scene.joint)},
        {"cloth", toJson(scene.cloth)},
        {"picture", describe(scene.picture)},
        {"tolerances", describe(scene.tolerances)},
        {"damage", toJsonArray(scene.damages, [](Damage damage) { return toJson(damageNames[damage]); })},
        {"bake", bake}};
    if (scene.camera) {
        root["camera"] = describe(*scene.camera);
    }
    return root;
}

} // namespace

bool isProject(const Path& file) {
    return extensionOf(file) == projectExtension;
}

QJsonObject toJson(const Camera& camera) {
    return describe(camera);
}

QJsonObject toJson(const PictureSettings& picture) {
    return describe(picture);
}

QJsonObject toJson(const Tolerances& tolerances) {
    return describe(tolerances);
}

Camera readCamera(const Json& json) {
    Camera camera;
    readAll(json, camera);
    return camera;
}

PictureSettings readPicture(const Json& json) {
    PictureSettings picture;
    readAll(json, picture);
    return picture;
}

QByteArray encodeProject(const Scene& scene, const Path& folder) {
    return QJsonDocument(describe(scene, Paths(folder))).toJson();
}

Result<> writeProject(const Scene& scene, const Path& file) {
    return writeFile(file, encodeProject(scene, absolutePath(file).parent_path()));
}

Result<Scene> readProject(const Path& file) {
    RK_TRY(text, readFile(file));
    return guarded(file, [&] {
        const Paths paths(absolutePath(file).parent_path());
        const Json root = Json::parse(text);
        const int version = checkFormat(root, formatName, formatVersion);
        root.allowOnly(describe(Scene{.camera = Camera()}, paths).keys());
        Scene scene{.source = paths.readSource(root["source"].text())};
        for (const Json& animation : root["animations"].items()) {
            scene.animations.push_back(paths.read(animation.text()));
        }
        for (const std::string& animation : root["boneMaps"].keys()) {
            scene.boneMaps[paths.read(animation)] = readBoneMap(root["boneMaps"][animation]);
        }
        scene.mergesClips = root["mergeClips"].flagOr(false);
        scene.showsHidden = root["showHidden"].flagOr(false);
        scene.swingsSpringBones = root["springBones"].flagOr(version > 1);
        scene.cache = readCacheSettings(root["cache"], paths);
        for (const Json& cut : root["cuts"].items()) {
            cut.allowOnly(describe(ClipCut()).keys());
            read(cut, scene.cuts.emplace_back());
        }
        scene.orientation = {readChoice(units, root["unit"]), readChoice(upAxes, root["up"])};
        for (const Json& mesh : root["hidden"].items()) {
            scene.hidden.insert(mesh.text());
        }
        scene.testPose = readTestPose(root["testPose"]);
        scene.clip = root["clip"].textOr("");
        scene.restPose = root["restPose"].flagOr(false);
        scene.time = root["time"].present() ? root["time"].real() : 0;
        scene.scattering = root["scattering"].choiceOr(scatterings, scene.scattering);
        scene.display = root["view"].choiceOr(viewModes, scene.display);
        scene.joint = root["joint"].textOr("");
        scene.cloth = readCloth(root["cloth"], version);
        read(root["skinning"], scene.skinning);
        scene.skinMaterials = readSkins(root["skinMaterials"], version);
        scene.look = readLook(root["look"]);
        scene.look.skyFile = scene.look.skyFile.empty() ? Path() : paths.read(toText(scene.look.skyFile));
        scene.crowd = readCrowd(root["crowd"], std::bind_front(&Paths::readSource, paths));
        scene.shadows = root["shadows"].flagOr(scene.shadows);
        readAll(root["picture"], scene.picture);
        readAll(root["tolerances"], scene.tolerances);
        scene.bake = readBake(root["bake"]);
        if (version == 1) {
            upgradeFromVersion1(scene);
        }
        for (const Json& damage : root["damage"].items()) {
            scene.damages.insert(damage.choiceOr(damageNames, Damage::Srgb));
        }
        if (root["bake"]["folder"].present()) {
            scene.bakeFolder = paths.read(root["bake"]["folder"].text());
        }
        if (root["camera"].present()) {
            readAll(root["camera"], scene.camera.emplace());
        }
        orReject(validate(scene));
        return scene;
    });
}

} // namespace rigkiln
