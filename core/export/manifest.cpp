#include "core/export/manifest.h"

#include "core/base/json.h"
#include "core/base/reject.h"

namespace rigkiln {
namespace {

constexpr std::string_view formatName = "rigkiln-vat";

QJsonObject describe(const BakedFile& file) {
    return {{"file", toJson(file.name)}, {"bytes", qint64{file.bytes}}};
}

QJsonObject describe(const VatClip& clip, std::span<const FrameRange> pages) {
    const auto page = std::ranges::upper_bound(pages, clip.frames.first, {}, &FrameRange::end);
    return {{"name", toJson(clip.name)},
            {"duration", toJson(clip.duration)},
            {"firstFrame", clip.frames.first},
            {"frameCount", clip.frames.count},
            {"page", static_cast<int>(page - pages.begin())},
            {"frameInPage", clip.frames.first - page->first},
            {"bounds", QJsonObject{{"min", toJson(clip.bounds.min)}, {"max", toJson(clip.bounds.max)}}}};
}

BakedFile readBakedFile(const Json& json) {
    BakedFile file{json["file"].text(), json["bytes"].integer(0, std::int64_t{1} << 40)};
    if (file.name.empty() || file.name.find_first_of("/\\") != std::string::npos) {
        reject("{} must be the name of a file beside the manifest", json["file"].place());
    }
    return file;
}

/// Each range must start where the last one ended.
FrameRange readRange(const Json& json, int first, int fewest) {
    return {static_cast<int>(json["firstFrame"].integer(first, first)),
            static_cast<int>(json["frameCount"].integer(fewest, maxFrames - first))};
}

void readClips(const Json& root, VatShape& shape) {
    for (const Json& json : root["clips"].items()) {
        shape.clips.push_back({.name = json["name"].text(),
                               .duration = json["duration"].number(),
                               .frames = readRange(json, shape.frameCount(), 2),
                               .bounds = {json["bounds"]["min"].vec3(), json["bounds"]["max"].vec3()}});
        if (shape.clips.back().duration < 0) {
            reject("{} is negative", json["duration"].place());
        }
    }
    if (shape.clips.empty()) {
        reject("it lists no clips");
    }
}

void readPages(const Json& root, Manifest& manifest) {
    VatShape& shape = manifest.shape;
    const std::vector<Json> pages = root["pages"].items();
    shape.streamCount = !pages.empty() && pages[0]["tangent"].present() ? 3 : 2;
    int frames = 0;
    for (const Json& json : pages) {
        frames = shape.pages.emplace_back(readRange(json, frames, 1)).end();
        if (json["height"].integer(1, BakeSettings::largestSize) !=
            std::int64_t{shape.pages.back().count} * shape.layout.rowsPerFrame) {
            reject("{} is not the page's frames times the rows a frame", json["height"].place());
        }
        std::vector<BakedFile>& textures = manifest.textures.emplace_back();
        for (int stream = 0; stream < shape.streamCount; ++stream) {
            textures.push_back(readBakedFile(json[vatStreams.words[stream]]));
        }
    }
    if (frames != shape.frameCount()) {
        reject("its pages hold {} frames and its clips {}", frames, shape.frameCount());
    }
}

} // namespace

std::vector<BakedFile> Manifest::files() const {
    std::vector<BakedFile> all{mesh};
    for (const std::vector<BakedFile>& page : textures) {
        all.insert(all.end(), page.begin(), page.end());
    }
    return all;
}

std::int64_t Manifest::bytes() const {
    std::int64_t sum = 0;
    for (const BakedFile& file : files()) {
        sum += file.bytes;
    }
    return sum;
}

QJsonObject toJson(const Manifest& manifest) {
    const VatShape& shape = manifest.shape;
    QJsonArray pages;
    for (std::size_t i = 0; i < shape.pages.size(); ++i) {
        QJsonObject page{{"firstFrame", shape.pages[i].first},
                         {"frameCount", shape.pages[i].count},
                         {"height", shape.pages[i].count * shape.layout.rowsPerFrame}};
        for (int stream = 0; stream < shape.streamCount; ++stream) {
            page[QString::fromUtf8(vatStreams.words[stream])] = describe(manifest.textures[i][stream]);
        }
        pages.append(page);
    }
    return {{"format", toJson(formatName)},
            {"version", Manifest::version},
            {"name", toJson(manifest.name)},
            {"mesh", describe(manifest.mesh)},
            {"vertexCount", shape.vertexCount},
            {"textureFormat", toJson(vatFormats[shape.format])},
            {"fps", toJson(shape.fps)},
            {"width", shape.layout.width},
            {"rowsPerFrame", shape.layout.rowsPerFrame},
            {"pages", pages},
            {"clips", toJsonArray(shape.clips, [&](const VatClip& clip) { return describe(clip, shape.pages); })}};
}

Result<Manifest> readManifest(const Path& file) {
    RK_TRY(text, readFile(file));
    return guarded(file, [&] {
        const Json root = Json::parse(text);
        checkFormat(root, formatName, Manifest::version);
        Manifest manifest{.name = root["name"].text(), .mesh = readBakedFile(root["mesh"])};
        VatShape& shape = manifest.shape;
        shape.format = orReject(vatFormats.parse(root["textureFormat"].text(), "textureFormat"));
        shape.fps = root["fps"].number();
        shape.layout = {static_cast<int>(root["width"].integer(1, BakeSettings::largestSize)),
                        static_cast<int>(root["rowsPerFrame"].integer(1, BakeSettings::largestSize))};
        shape.vertexCount =
            static_cast<int>(root["vertexCount"].integer(1, shape.layout.width * shape.layout.rowsPerFrame));
        readClips(root, shape);
        readPages(root, manifest);
        return manifest;
    });
}

} // namespace rigkiln
