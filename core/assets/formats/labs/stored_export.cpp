#include "core/assets/formats/labs/stored_export.h"

#include "core/assets/deform/deform.h"
#include "core/assets/formats/import.h"
#include "core/base/json.h"
#include "core/base/maths.h"
#include "core/base/reject.h"
#include "core/base/spread.h"
#include "core/base/views.h"

namespace rigkiln::labs {
namespace {

std::string exportNameOf(const Path& dataFile) {
    const std::string name = toText(dataFile.filename());
    return name.substr(0, name.size() - dataSuffix.size());
}

std::optional<Path> findMember(const Path& dataFile, const char* houdiniFolder, const std::string& part,
                               std::initializer_list<const char*> extensions) {
    const Path folder = absolutePath(dataFile).parent_path();
    for (const Path& place : {folder, folder.parent_path() / houdiniFolder}) {
        for (const char* extension : extensions) {
            if (Path file = place / toPath(exportNameOf(dataFile) + '_' + part + extension); isFile(file)) {
                return file;
            }
        }
    }
    return std::nullopt;
}

/// The description is a list of one object.
Json parseDescription(const Path& dataFile) {
    const QJsonDocument document = QJsonDocument::fromJson(orReject(readFile(dataFile)));
    if (!document[0].isObject()) {
        reject("it is not the description of a Labs VAT 3 export, which is a JSON list of one object");
    }
    return Json::parse(QJsonDocument(document[0].toObject()).toJson());
}

const AxisSystem& axisSystemNamed(const std::string& name) {
    for (const AxisSystem& system : axisSystems) {
        if (QString::fromStdString(name).contains(QString::fromUtf8(system.name), Qt::CaseInsensitive)) {
            return system;
        }
    }
    reject("its axis system \"{}\" is not known; export it right- or left-handed, with Y or Z up", name);
}

const std::vector<glm::vec2>& lookupsIn(const Mesh& part, bool isFluid) {
    if (isFluid ? part.uvs.empty() : part.furtherUvs.empty()) {
        reject("its mesh lacks the {} UV set, which has the lookups", isFluid ? "first" : "second");
    }
    return isFluid ? part.uvs : part.furtherUvs[0];
}

glm::ivec2 texelWithin(const FloatImage& image, glm::vec2 place) {
    return glm::clamp(place, glm::vec2(0), glm::vec2(image.size() - 1));
}

glm::vec4 finiteTexel(const FloatImage& image, glm::ivec2 texel) {
    const glm::vec4 value = image.at(texel.x, texel.y);
    if (!isFinite(value)) {
        reject("the texel at {}, {} is not a finite number", texel.x, texel.y);
    }
    return value;
}

} // namespace

bool isDataFile(const Path& file) {
    return toText(file.filename()).ends_with(dataSuffix);
}

std::optional<Path> dataFileOf(const Path& member) {
    const std::string stem = toText(member.stem());
    const Path name = toPath(stem.substr(0, stem.rfind('_')) + std::string(dataSuffix));
    for (const Path& file :
         {member.parent_path() / name, absolutePath(member).parent_path().parent_path() / "data" / name}) {
        if (stem.contains('_') && isFile(file) && findMember(file, "tex", "pos", {".exr", ".png"})) {
            return file;
        }
    }
    return std::nullopt;
}

StoredExport::StoredExport(const Path& dataFile) : name(exportNameOf(dataFile)), files{absolutePath(dataFile)} {
    const Json data = parseDescription(dataFile);
    axes = &axisSystemNamed(data["Axis System"].text());
    fps = data["Houdini FPS"].number();
    statedFrames = static_cast<int>(data["Frame Count"].integerOr(0));
    if (const Json own = data["Rigkiln Origin"]; own.present()) {
        origin = {own["clip"].text(), own["from"].number(), own["to"].number(), own["closed"].flagOr(false),
                  own["loop"].flagOr(false)};
    }
    const auto corner = [&](const char* side) {
        const auto along = [&](char axis) { return data[formatted("Bound {} {}", side, axis)].number(); };
        return glm::vec3(along('X'), along('Y'), along('Z'));
    };
    const Box stated{corner("Min"), corner("Max")};
    if (!(fps >= 1e-3f && fps <= 1e5f) || glm::any(glm::greaterThan(stated.min, stated.max))) {
        reject("its rate must be from 0.001 to 100,000 frames a second, and its bounds' Min no more than their Max");
    }
    readTextures(dataFile);
    const Box markers = readMesh(dataFile);
    mode = data["VAT Type"].present() ? data["VAT Type"].choiceOr(modeKeys, mode) : guessMode();
    if ((mode == Mode::Fluid) != (lookups.channels() > 0) || (mode == Mode::Rigid && !hasRotations())) {
        reject("its textures are not those of a {} export; look for {}_{}", modes[mode], name,
               mode == Mode::Rigid ? "rot" : "lookup");
    }
    const bool isMarked = markers.diagonal() > 0.05f && stated.diagonal() > 0;
    unit = isMarked ? std::pow(10.0f, std::round(std::log10(stated.diagonal() / markers.diagonal()))) : axes->unit;
    bounds = stated.transformed(glm::mat4(glm::transpose(axes->fromHoudini)));
    bounds = {bounds.min / unit, bounds.max / unit};
    hidden = readHiddenData(bounds, mode);
    countFrames();
}

void StoredExport::readTextures(const Path& dataFile) {
    for (const auto& [part, image] : {std::pair("pos", &positions),
                                      {"pos2", &finePositions},
                                      {"rot", &rotations},
                                      {"col", &colours},
                                      {"lookup", &lookups}}) {
        const std::optional<Path> file = findMember(dataFile, "tex", part, {".exr", ".png"});
        if (const auto other = findMember(dataFile, "tex", part, {".tiff", ".tif", ".tga"}); other && !file) {
            reject("{} is neither EXR nor PNG; export or convert it as one of those", toText(other->filename()));
        }
        if (!file && image == &positions) {
            reject("{}_pos.exr or .png is neither beside it nor in the folder tex", name);
        }
        if (!file) {
            continue;
        }
        *image = orReject(readImage(files.emplace_back(*file), 4));
        hasEightBits |= image == &positions && extensionOf(*file) == ".png";
        if (image != &lookups && image->size() != positions.size()) {
            reject("{} is {} x {}, and the positions are {} x {}; one has been resized", toText(file->filename()),
                   image->size().x, image->size().y, positions.size().x, positions.size().y);
        }
    }
}

Box StoredExport::readMesh(const Path& dataFile) {
    const std::optional<Path> file = findMember(dataFile, "geo", "mesh", {".fbx", ".glb", ".gltf"});
    if (!file) {
        reject("{}_mesh.fbx, .glb or .gltf is neither beside it nor in the folder geo", name);
    }
    mesh = orReject(importRig(files.emplace_back(*file)));
    Box markers;
    for (auto [part, posed] : std::views::zip(mesh.meshes, deformRig(mesh, evaluatePose(mesh)))) {
        std::tie(part.positions, part.normals) = std::tie(posed.positions, posed.normals);
        const std::vector<glm::vec2>& own = lookupsIn(part, lookups.channels() > 0);
        const std::vector<std::uint32_t> indices = std::exchange(part.indices, {});
        for (const auto corners : chunks(indices, 3)) {
            if (own[corners[0]].y < markerLookup) {
                part.indices.append_range(corners);
            } else {
                markers.add(part.positions[corners[0]]);
            }
        }
        keepUsedVertices(part);
    }
    mesh.removeMeshes([](const Mesh& part) { return part.indices.empty(); });
    if (mesh.meshes.empty()) {
        reject("its mesh has no triangles with lookups");
    }
    return markers;
}

Mode StoredExport::guessMode() const {
    const Mesh& first = mesh.meshes[0];
    if (lookups.channels() > 0) {
        return Mode::Fluid;
    }
    // The corners of a triangle share their lookup only on a piece or a card.
    const std::vector<glm::vec2>& own = first.furtherUvs[0];
    if (own[first.indices[0]] != own[first.indices[1]] || own[first.indices[0]] != own[first.indices[2]]) {
        return Mode::Soft;
    }
    return hasRotations() ? Mode::Rigid : Mode::Sprite;
}

void StoredExport::countFrames() {
    for (const Mesh& part : mesh.meshes) {
        if (mode == Mode::Rigid && part.furtherUvs.size() < 3) {
            reject("its mesh lacks the third and fourth UV sets, which have the pieces' pivots");
        }
        for (std::size_t vertex = 0; vertex < part.positions.size(); ++vertex) {
            rowsPerFrame = std::max(rowsPerFrame, texelWithin(addressed(), lookupOf(part, vertex)).y + 1);
        }
    }
    frameCount = std::max(
        static_cast<int>(std::lround(hidden.usedPart.y * static_cast<float>(addressed().size().y))) / rowsPerFrame, 1);
}

glm::vec2 StoredExport::lookupOf(const Mesh& part, std::size_t vertex) const {
    return lookupsIn(part, mode == Mode::Fluid)[vertex] * hidden.usedPart * glm::vec2(addressed().size());
}

glm::ivec2 StoredExport::texelOf(const Mesh& part, std::size_t vertex, int frame) const {
    const glm::ivec2 own =
        texelWithin(addressed(), lookupOf(part, vertex) + glm::vec2(0, frame % frameCount * rowsPerFrame));
    if (mode != Mode::Fluid) {
        return own;
    }
    const glm::vec4 entry = finiteTexel(lookups, own);
    const float steps = hidden.hasHdrLookup ? hdrLookupSteps : 255;
    return texelWithin(positions,
                       glm::vec2(entry.r + entry.g / steps, entry.b + entry.a / steps) * glm::vec2(positions.size()));
}

glm::vec3 StoredExport::position(glm::ivec2 texel) const {
    glm::vec3 stored = finiteTexel(positions, texel);
    if (hidden.hasTwoPositions && finePositions.channels() > 0) {
        stored += glm::vec3(finiteTexel(finePositions, texel)) / 100.0f;
    }
    if (hidden.isHdr) {
        return stored * axes->fromHoudini / unit;
    }
    const Box range = bounds.transformed(glm::mat4(axes->fromHoudini));
    return glm::mix(range.min, range.max, stored) * axes->fromHoudini;
}

glm::vec4 StoredExport::rotation(glm::ivec2 texel) const {
    const glm::vec4 stored = hidden.isHdr ? finiteTexel(rotations, texel) : 2.0f * finiteTexel(rotations, texel) - 1.0f;
    return {glm::vec3(stored) * axes->forRotations(), stored.w};
}

glm::vec3 StoredExport::colour(glm::ivec2 texel) const {
    return glm::max(glm::vec3(finiteTexel(colours, texel)), 0.0f);
}

bool StoredExport::loops() const {
    if (origin) {
        return (origin->to - origin->from) * fps > static_cast<float>(frameCount) - 0.5f;
    }
    // A fluid's corners are other points in each frame, and a sprite's slot jumps where it is used again.
    const auto outlineOf = [this](int frame) {
        std::vector<glm::vec3> points;
        for (const Mesh& part : mesh.meshes) {
            for (const std::uint32_t vertex : spreadOver(part.vertexCount(), 5000)) {
                const glm::ivec2 texel = texelOf(part, vertex, frame);
                if (mode == Mode::Fluid ? texel != glm::ivec2(0)
                                        : mode != Mode::Sprite || positions.at(texel.x, texel.y).a > 0) {
                    points.push_back(position(texel));
                }
                if (mode == Mode::Rigid) {
                    points.emplace_back(rotation(texel));
                }
            }
        }
        const Box box = points.empty() ? bounds : boundsOf(points);
        return mode == Mode::Soft || mode == Mode::Rigid ? points : std::vector{box.min, box.max};
    };
    const auto step = [&](int from, int to) {
        return std::ranges::max(std::views::zip_transform([](glm::vec3 a, glm::vec3 b) { return glm::distance(a, b); },
                                                          outlineOf(from), outlineOf(to)));
    };
    const int last = frameCount - 1;
    const float seam = step(last, 0);
    return frameCount > 3 && seam > 0 && seam <= 1.5f * std::min(step(0, 1), step(last - 1, last));
}
bool StoredExport::hasColours() const {
    for (int frame = 0; frame < frameCount && colours.channels() > 0; ++frame) {
        for (const Mesh& part : mesh.meshes) {
            for (std::size_t vertex = 0; vertex < part.positions.size(); ++vertex) {
                if (colour(texelOf(part, vertex, frame)) != glm::vec3(1)) {
                    return true;
                }
            }
        }
    }
    return false;
}

} // namespace rigkiln::labs
