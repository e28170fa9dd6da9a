#include "core/base/json.h"
#include "core/export/manifest.h"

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
    const VatClip& clip = manifest.shape.clips[index];
    const std::size_t page = manifest.shape.pageOf(clip.frames.first);
    QJsonObject json{{"name", toJson(clip.name)},
                     {"duration", toJson(clip.duration)},
                     {"fps", toJson(clip.rate())},
                     {"firstFrame", clip.frames.first},
                     {"frameCount", clip.frames.count},
                     {"page", static_cast<int>(page)},
                     {"frameInPage", clip.frames.first - manifest.shape.pages[page].frames.first},
                     {"bounds", describe(clip.bounds)},
                     {"start", toJson(clip.start)},
                     {"loop", clip.loops},
                     {"seam", toJson(clip.seam)},
                     {"closed", clip.closed},
                     {"root", toJson(clip.root)}};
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
    const VatShape& shape = manifest.shape;
    const VatPage& page = shape.pages[index];

    QJsonObject json{{"firstFrame", page.frames.first},
                     {"frameCount", page.frames.count},
                     {"height", page.height},
                     {"normalRow", shape.rowOf(page, 1, page.frames.first, 0)},
                     {"probes", describe(manifest.pages[index].probes)}};
    for (int stream = 0; stream < shape.streamCount; ++stream) {
        json[QString::fromUtf8(shape.streamName(stream))] = toJson(manifest.pages[index].textures[stream]);
    }
    return json;
}

Normals normalsOf(const VatShape& shape) {
    if (shape.streamCount == 1) {
        return Normals::None;
    }
    return shape.packed ? Normals::Packed : Normals::Separate;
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

Coverage readCoverage(const Json& json) {
    Coverage coverage{json["allClips"].flagOr(false), json["allMeshes"].flagOr(false)};
    std::ranges::transform(json["cutClips"].items(), std::back_inserter(coverage.cutClips), &Json::text);
    return coverage;
}

Box readBox(const Json& json) {
    return {json["min"].vec3(), json["max"].vec3()};
}

/// Each range must start where the last one ended.
FrameRange readRange(const Json& json, int first, int fewest) {
    return {static_cast<int>(json["firstFrame"].integer(first, first)),
            static_cast<int>(json["frameCount"].integer(fewest, maxFrames - first))};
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
    VatShape& shape = manifest.shape;
    const std::vector<Json> clips = root["clips"].items();
    for (const Json& json : clips) {
        shape.clips.push_back({.name = json["name"].text(),
                               .duration = json["duration"].number(),
                               .frames = readRange(json, shape.frameCount(), 2),
                               .bounds = readBox(json["bounds"]),
                               .start = json["start"].numberOr(0),
                               .loops = json["loop"].flagOr(false),
                               .seam = json["seam"].numberOr(0),
                               .closed = json["closed"].flagOr(false),
                               .root = json["root"].textOr("")});
        if (shape.clips.back().duration < 0) {
            reject("{} is negative", json["duration"].place());
        }
        if (clips[0]["error"].present()) {
            manifest.errors.push_back(readError(json["error"], shape.clips.back().frames.count));
        }
    }
    if (shape.clips.empty()) {
        reject("it lists no clips");
    }
}

void readPages(const Json& root, Manifest& manifest) {
    VatShape& shape = manifest.shape;
    const std::vector<Json> pages = root["pages"].items();
    const Normals normals =
        shape.hasBones() ? Normals::Separate : root["normals"].choiceOr(normalPlaces, Normals::Separate);
    const bool tangents = !shape.hasBones() && !pages.empty() && pages[0]["tangent"].present();
    shape.streamCount = normals == Normals::None ? 1 : 2 + static_cast<int>(tangents);
    shape.packed = normals == Normals::Packed;
    int frames = 0;
    for (const Json& json : pages) {
        const VatPage page{readRange(json, frames, 1),
                           static_cast<int>(json["height"].integer(1, BakeSettings::largestSize))};
        if (page.height / (shape.packed ? 2 : 1) < std::int64_t{page.frames.count} * shape.layout.rowsPerFrame) {
            reject("{} is less than the page's frames take", json["height"].place());
        }
        frames = shape.pages.emplace_back(page).frames.end();
        PageFiles& files = manifest.pages.emplace_back();
        for (int stream = 0; stream < shape.streamCount; ++stream) {
            files.textures.push_back(readFileRecord(json[shape.streamName(stream)]));
        }
        files.probes = readProbes(json["probes"]);
    }
    if (frames != shape.frameCount()) {
        reject("its pages hold {} frames and its clips {}", frames, shape.frameCount());
    }
}

VatLayout readLayout(const Json& json) {
    return {static_cast<int>(json["width"].integer(1, BakeSettings::largestSize)),
            static_cast<int>(json["rowsPerFrame"].integer(1, BakeSettings::largestSize))};
}

VatShape readShape(const Json& root) {
    VatShape shape{.preset = root["preset"].choiceOr(presets, Preset::Native),
                   .mode = root["mode"].choiceOr(vatModes, VatMode::Vertices),
                   .format = orReject(vatFormats.parse(root["textureFormat"].text(), "textureFormat")),
                   .rootMotion = root["rootMotion"].choiceOr(rootMotions, RootMotion::Keep),
                   .fps = root["fps"].number(),
                   .layout = readLayout(root)};
    orReject(validate(BakeSettings{.format = shape.format, .preset = shape.preset, .mode = shape.mode}));
    shape.lookups = shape.hasBones() ? readLayout(root["lookups"]) : shape.layout;
    shape.vertexCount =
        static_cast<int>(root["vertexCount"].integer(1, static_cast<std::int64_t>(shape.lookups.texelsPerFrame())));
    shape.boneCount = shape.hasBones() ? static_cast<int>(root["boneCount"].integer(1, shape.layout.width)) : 0;
    shape.range = shape.isRemapped() ? readBox(root["range"]) : shape.range;
    return shape;
}

} // namespace

QJsonObject toJson(const Manifest& manifest) {
    const VatShape& shape = manifest.shape;
    QJsonObject mesh = toJson(manifest.mesh);

    mesh["probes"] = describe(manifest.meshProbes);
    QJsonObject json{{"format", toJson(formatName)},
                     {"version", Manifest::version},
                     {"name", toJson(manifest.name)},
                     {"source", toJson(manifest.origin.source.name)},
                     {"sourceId", toJson(manifest.origin.source)},
                     {"decoder", toJsonArray(manifest.decoder, [](const FileRecord& file) { return toJson(file); })},
                     {"fingerprint", toJson(manifest.origin.fingerprint)},
                     {"preset", toJson(presets[shape.preset])},
                     {"mode", toJson(vatModes[shape.mode])},
                     {"axes", toJson(shape.convention().axesName)},
                     {"unit", toJson(shape.convention().unit)},
                     {"mesh", mesh},
                     {"vertexCount", shape.vertexCount},
                     {"boneCount", shape.boneCount},
                     {"textureFormat", toJson(vatFormats[shape.format])},
                     {"fps", toJson(shape.fps)},
                     {"width", shape.layout.width},
                     {"rowsPerFrame", shape.layout.rowsPerFrame},
                     {"range", describe(shape.range)},
                     {"normals", toJson(normalPlaces[normalsOf(shape)])},
                     {"normalEncoding", shape.hasUnitNormals() ? "unit" : "delta"},
                     {"rootMotion", toJson(rootMotions[shape.rootMotion])},
                     {"lods", toJsonArray(manifest.lods, [](const LodFile& lod) { return describe(lod); })},
                     {"pages", toJsonArray(std::views::iota(0UZ, shape.pages.size()),
                                           std::bind_front(describePage, std::cref(manifest)))},
                     {"clips", toJsonArray(std::views::iota(0UZ, shape.clips.size()),
                                           std::bind_front(describeClip, std::cref(manifest)))}};
    if (shape.hasBones()) {
        json["lookups"] = QJsonObject{{"width", shape.lookups.width}, {"rowsPerFrame", shape.lookups.rowsPerFrame}};
    }
    for (const auto& [key, file] :
         {std::pair{"weights", &manifest.weights}, {"tracks", &manifest.tracks}, {"remapInfo", &manifest.remapInfo}}) {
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
            .shape = readShape(root),
            .mesh = readFileRecord(root["mesh"])};
        manifest.meshProbes = readProbes(root["mesh"]["probes"]);
        readClips(root, manifest);
        readPages(root, manifest);
        const auto fileIf = [&](bool needed, const char* key) {
            return needed || root[key].present() ? readFileRecord(root[key]) : FileRecord();
        };
        manifest.weights = fileIf(manifest.shape.mode == VatMode::WeightedBones, "weights");
        manifest.tracks = fileIf(manifest.shape.rootMotion == RootMotion::Extract, "tracks");
        manifest.remapInfo = fileIf(manifest.shape.preset == Preset::OpenVat, "remapInfo");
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
