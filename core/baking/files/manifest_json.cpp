#include "core/baking/bake/options.h"
#include "core/baking/bake/settings_json.h"
#include "core/baking/files/manifest.h"
#include "core/baking/files/materials_json.h"
#include "core/baking/targets/registry.h"
#include "core/base/json.h"

#include <QJsonDocument>

#include <algorithm>
#include <cstring>
#include <ranges>

namespace rigkiln {

namespace {

constexpr std::string_view formatName = "rigkiln-vat";

QJsonObject describe(const Box& box) {
    return {{"min", toJson(box.min)}, {"max", toJson(box.max)}};
}

QString describe(std::span<const glm::vec3> probes) {
    return QByteArray::fromRawData(reinterpret_cast<const char*>(probes.data()),
                                   static_cast<qsizetype>(probes.size_bytes()))
        .toBase64();
}

std::vector<glm::vec3> readProbes(const Json& json) {
    const QByteArray bytes = QByteArray::fromBase64(QByteArray::fromStdString(json.textOr("")));
    std::vector<glm::vec3> probes(bytes.size() / sizeof(glm::vec3));
    std::copy_n(bytes.data(), probes.size() * sizeof(glm::vec3), reinterpret_cast<char*>(probes.data()));
    return probes;
}

QJsonObject describe(const LodFile& lod) {
    QJsonObject json = toJson(lod.file);
    json["triangles"] = lod.triangles;
    json["error"] = toJson(lod.error);
    return json;
}

QJsonObject describeClip(const Manifest& manifest, std::size_t index) {
    const VatClip& clip = manifest.descriptor.clips[index];
    const std::size_t page = manifest.descriptor.pageOf(clip.frames.first);
    QJsonObject json{{"name", toJson(clip.name)},
                     {"duration", toJson(clip.duration)},
                     {"fps", toJson(clip.rate())},
                     {"firstFrame", clip.frames.first},
                     {"frameCount", clip.frames.count},
                     {"page", static_cast<int>(page)},
                     {"frameInPage", clip.frames.first - manifest.descriptor.pages[page].frames.first},
                     {"bounds", describe(clip.bounds)},
                     {"start", toJson(clip.start)},
                     {"loop", clip.loops},
                     {"seam", toJson(clip.seam)},
                     {"closed", clip.closed},
                     {"root", toJson(clip.root)},
                     {"events", toJson(clip.events)}};
    if (manifest.descriptor.traits().isPacked) {
        json["address"] = qint64{clip.address};
    }
    if (!manifest.errors.empty()) {
        const ClipError& error = manifest.errors[index];
        json["error"] =
            QJsonObject{{"worst", toJson(error.worst)},       {"rms", toJson(error.rms())},
                        {"onFrames", toJson(error.onFrames)}, {"normalDegrees", toJson(error.normalDegrees)},
                        {"time", toJson(error.worstTime)},    {"vertex", error.worstVertex}};
    }
    return json;
}

QJsonObject describePage(const Manifest& manifest, std::size_t index) {
    const VatDescriptor& descriptor = manifest.descriptor;
    const VatPage& page = descriptor.pages[index];

    QJsonObject json{{"firstFrame", page.frames.first},
                     {"frameCount", page.frames.count},
                     {"height", page.height},
                     {"normalRow", descriptor.rowOf(page, 1, page.frames.first, 0)},
                     {"probes", describe(manifest.pages[index].probes)}};
    for (int stream = 0; stream < descriptor.streamCount; ++stream) {
        json[QString::fromUtf8(descriptor.streamName(stream))] = toJson(manifest.pages[index].textures[stream]);
    }
    return json;
}

Normals normalsOf(const VatDescriptor& descriptor) {
    if (descriptor.playedStreams() == 1) {
        return Normals::None;
    }
    return descriptor.packed ? Normals::Packed : Normals::Separate;
}

/// Engines read keys that follow from the others, and that Rigkiln works out for itself. `expected` has them so.
std::vector<std::string> findWrongKeys(const QJsonObject& found, const QJsonObject& expected) {
    std::vector<std::string> wrong;
    const auto check = [&](const QJsonValue& own, const QJsonValue& right, const std::string& place,
                           std::initializer_list<const char*> keys) {
        for (const char* key : keys) {
            const double number = right[key].toDouble();
            if (own[key] != right[key] && !(own[key].isDouble() && right[key].isDouble() &&
                                            std::abs(own[key].toDouble() - number) <= 1e-6 * number)) {
                wrong.push_back(
                    formatted("{}{} should be {}", place, key, right[key].toJson().trimmed().toStdString()));
            }
        }
    };
    check(found, expected, "", {"axes", "unit", "normals", "normalEncoding"});
    for (qsizetype i = 0; i < expected["pages"].toArray().size(); ++i) {
        check(found["pages"][i], expected["pages"][i], formatted("pages[{}].", i), {"normalRow"});
    }
    for (qsizetype i = 0; i < expected["clips"].toArray().size(); ++i) {
        check(found["clips"][i], expected["clips"][i], formatted("clips[{}].", i), {"page", "frameInPage", "fps"});
    }
    return wrong;
}

QJsonObject describeMesh(const Manifest& manifest) {
    QJsonObject json = toJson(manifest.mesh);
    json["probes"] = describe(manifest.meshProbes);
    json["lookupSet"] = manifest.lookupSet;
    json["parts"] = toJsonArray(manifest.parts, [](const MeshPart& part) {
        return QJsonObject{{"name", toJson(part.name)},
                           {"primitive", part.primitive},
                           {"vertices", part.vertices},
                           {"triangles", part.triangles}};
    });
    return json;
}

void readMeshKeys(const Json& json, Manifest& manifest) {
    manifest.meshProbes = readProbes(json["probes"]);
    manifest.lookupSet = static_cast<int>(json["lookupSet"].integerOr(1, 1, maxUvSets));
    for (const Json& part : json["parts"].items()) {
        const auto count = [&](const char* key) { return static_cast<int>(part[key].integer()); };
        manifest.parts.push_back({part["name"].text(), count("primitive"), count("vertices"), count("triangles")});
    }
}

int versionOf(const Manifest& manifest) {
    const VatDescriptor& descriptor = manifest.descriptor;
    if (descriptor.contents.isOfCache()) {
        return Manifest::version;
    }
    const bool isNew = descriptor.traits().isPacked || descriptor.convention->holdsMatrices ||
                       manifest.lookupSet != 1 || manifest.meshFormat() == MeshFormat::Fbx;
    return isNew ? 2 : 1;
}

Coverage readCoverage(const Json& json) {
    Coverage coverage{json["allClips"].flagOr(false), json["allMeshes"].flagOr(false)};
    std::ranges::transform(json["cutClips"].items(), std::back_inserter(coverage.cutClips), &Json::text);
    return coverage;
}

Box readBox(const Json& json) {
    return {json["min"].vec3(), json["max"].vec3()};
}

/// Each range must start where the last one ended.
FrameRange readRange(const Json& json, int first, int minimum) {
    return {static_cast<int>(json["firstFrame"].integer(first, first)),
            static_cast<int>(json["frameCount"].integer(minimum, maxFrames - first))};
}

ClipError readError(const Json& json, int frameCount) {
    const double rms = json["rms"].real();
    return {.worst = json["worst"].number(),
            .worstTime = json["time"].number(),
            .worstVertex = static_cast<int>(json["vertex"].integer()),
            .squares = rms * rms * (frameCount - 1),
            .span = frameCount - 1.0,
            .onFrames = json["onFrames"].number(),
            .normalDegrees = json["normalDegrees"].number(),
            .moves = true};
}

void readClips(const Json& root, Manifest& manifest) {
    VatDescriptor& descriptor = manifest.descriptor;
    const std::vector<Json> clips = root["clips"].items();
    for (const Json& json : clips) {
        descriptor.clips.push_back(
            {.name = json["name"].text(),
             .duration = json["duration"].number(),
             .frames = readRange(json, descriptor.frameCount(), 2),
             .bounds = readBox(json["bounds"]),
             .start = json["start"].numberOr(0),
             .loops = json["loop"].flagOr(false),
             .seam = json["seam"].numberOr(0),
             .closed = json["closed"].flagOr(false),
             .root = json["root"].textOr(""),
             .address = descriptor.traits().isPacked ? static_cast<std::uint32_t>(json["address"].integer()) : 0,
             .events = readEvents(json["events"])});
        if (descriptor.clips.back().duration < 0) {
            reject("{} is negative", json["duration"].place());
        }
        if (clips[0]["error"].present()) {
            manifest.errors.push_back(readError(json["error"], descriptor.clips.back().frames.count));
        }
    }
    if (descriptor.clips.empty()) {
        reject("it lists no clips");
    }
}

void readPages(const Json& root, Manifest& manifest) {
    VatDescriptor& descriptor = manifest.descriptor;
    int frames = 0;
    for (const Json& json : root["pages"].items()) {
        const VatPage page{readRange(json, frames, 1), static_cast<int>(json["height"].integer(1, maxTextureSize))};
        if (!descriptor.traits().isPacked && page.height / (descriptor.packed ? 2 : 1) <
                                                 std::int64_t{page.frames.count} * descriptor.layout.rowsPerFrame) {
            reject("{} is less than the page's frames take", json["height"].place());
        }
        frames = descriptor.pages.emplace_back(page).frames.end();
        PageFiles& files = manifest.pages.emplace_back();
        for (int stream = 0; stream < descriptor.streamCount; ++stream) {
            files.textures.push_back(readFileRecord(json[descriptor.streamName(stream)]));
        }
        files.probes = readProbes(json["probes"]);
    }
    if (frames != descriptor.frameCount()) {
        reject("its pages hold {} frames and its clips {}", frames, descriptor.frameCount());
    }
}

VatDescriptor readDescriptor(const Json& root) {
    const Target& target = *orReject(targets().find(root["preset"].textOr(BakeSettings().preset)));
    const BakeEncoding& encoding =
        *orReject(encodings().find(root["mode"].textOr(std::string(encodings().all[0]->name()))));
    VatDescriptor descriptor{.convention = &target.convention(),
                             .encoding = &encoding,
                             .format = orReject(pixelFormats.parse(root["textureFormat"].text(), "textureFormat")),
                             .rootMotion = root["rootMotion"].choiceOr(rootMotions, RootMotion::Keep),
                             .fps = root["fps"].number(),
                             .layout = readLayout(root)};
    orReject(validate(BakeSettings{
        .format = descriptor.format, .preset = std::string(target.name()), .mode = std::string(encoding.name())}));
    encoding.readKeys(root, descriptor);
    const auto texels = static_cast<std::int64_t>(descriptor.lookups.texelsPerFrame());
    descriptor.vertexCount =
        static_cast<int>(root["vertexCount"].integer(1, descriptor.traits().isPacked ? maxVertices : texels));
    const Json budget = root["budget"];
    descriptor.budget = {budget["error"].numberOr(0), budget["normalDegrees"].numberOr(0), budget["met"].flagOr(false)};
    descriptor.range = descriptor.isRemapped() ? readBox(root["range"]) : descriptor.range;
    return descriptor;
}

} // namespace

QJsonObject toJson(const Manifest& manifest) {
    const VatDescriptor& descriptor = manifest.descriptor;

    QJsonObject json{{"format", toJson(formatName)},
                     {"version", versionOf(manifest)},
                     {"budget", QJsonObject{{"error", toJson(descriptor.budget.maxError)},
                                            {"normalDegrees", toJson(descriptor.budget.maxDegrees)},
                                            {"met", descriptor.budget.isMet}}},
                     {"name", toJson(manifest.name)},
                     {"source", toJson(manifest.origin.source.name)},
                     {"sourceId", toJson(manifest.origin.source)},
                     {"decoder", toJsonArray(manifest.decoder, [](const FileRecord& file) { return toJson(file); })},
                     {"fingerprint", toJson(manifest.origin.fingerprint)},
                     {"preset", toJson(descriptor.convention->name)},
                     {"mode", toJson(descriptor.encoding->name())},
                     {"axes", toJson(descriptor.convention->axesName)},
                     {"unit", toJson(descriptor.convention->unit)},
                     {"mesh", describeMesh(manifest)},
                     {"demo", manifest.hasDemo},
                     {"vertexCount", descriptor.vertexCount},
                     {"boneCount", descriptor.boneCount},
                     {"textureFormat", toJson(pixelFormats[descriptor.format])},
                     {"fps", toJson(descriptor.fps)},
                     {"width", descriptor.layout.width},
                     {"rowsPerFrame", descriptor.layout.rowsPerFrame},
                     {"range", describe(descriptor.range)},
                     {"normals", toJson(normalPlaces[normalsOf(descriptor)])},
                     {"normalEncoding", descriptor.hasUnitNormals() ? "unit" : "delta"},
                     {"rootMotion", toJson(rootMotions[descriptor.rootMotion])},
                     {"lods", toJsonArray(manifest.lods, [](const LodFile& lod) { return describe(lod); })},
                     {"pages", toJsonArray(std::views::iota(0UZ, descriptor.pages.size()),
                                           std::bind_front(describePage, std::cref(manifest)))},
                     {"clips", toJsonArray(std::views::iota(0UZ, descriptor.clips.size()),
                                           std::bind_front(describeClip, std::cref(manifest)))}};
    encodingOf(descriptor).writeKeys(descriptor, json);
    writeMaterialKeys(manifest, json);
    for (const auto& [key, file] : {std::pair{"weights", &manifest.weights},
                                    {"tracks", &manifest.tracks},
                                    {targetOf(descriptor).sidecarKey(), &manifest.sidecar}}) {
        if (!file->name.empty()) {
            json[key] = toJson(*file);
        }
    }
    if (const std::optional<Coverage>& coverage = manifest.coverage) {
        json["coverage"] = QJsonObject{{"allClips", coverage->allClips},
                                       {"allMeshes", coverage->allMeshes},
                                       {"cutClips", toJsonArray(coverage->cutClips, QString::fromStdString)}};
    }
    return sealed(std::move(json));
}

Result<Manifest> readManifest(const Path& file) {
    RK_TRY(text, readFile(file));
    return guarded(file, [&] {
        const Json root = Json::parse(text);
        checkFormat(root, formatName, Manifest::version);
        Manifest manifest{
            .name = root["name"].text(),
            .origin = {readSourceId(root["sourceId"], root["source"].textOr("")), root["fingerprint"].textOr("")},
            .descriptor = readDescriptor(root),
            .mesh = readFileRecord(root["mesh"])};
        readMeshKeys(root["mesh"], manifest);
        readMaterialKeys(root, manifest);
        manifest.hasDemo = root["demo"].flagOr(false);
        readClips(root, manifest);
        readPages(root, manifest);
        const auto fileIf = [&](bool needed, const char* key) {
            return needed || root[key].present() ? readFileRecord(root[key]) : FileRecord();
        };
        manifest.weights = fileIf(manifest.descriptor.encoding->tableBytes(manifest.descriptor) > 0, "weights");
        manifest.tracks = fileIf(manifest.descriptor.rootMotion == RootMotion::Extract, "tracks");
        manifest.sidecar = fileIf(!targetOf(manifest.descriptor).sidecarName(manifest.name).empty(),
                                  targetOf(manifest.descriptor).sidecarKey());
        for (const Json& json : root["lods"].items()) {
            manifest.lods.push_back(
                {readFileRecord(json), static_cast<int>(json["triangles"].integer()), json["error"].number()});
        }
        std::ranges::transform(root["decoder"].items(), std::back_inserter(manifest.decoder), readFileRecord);
        if (root["coverage"].present()) {
            manifest.coverage = readCoverage(root["coverage"]);
        }
        const QJsonObject json = QJsonDocument::fromJson(text).object();
        manifest.edited = isSealBroken(json);
        manifest.wrongKeys = findWrongKeys(json, toJson(manifest));
        return manifest;
    });
}

} // namespace rigkiln
