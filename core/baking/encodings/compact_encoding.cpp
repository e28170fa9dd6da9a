// The compact mode: bones, morph weights and single vertices' corrections, as integer tracks with frames at uneven
// times. core/baking/compact makes it, and its twin on the GPU is resources/decoders/compact.glsl.
#include "core/baking/encodings/compact_mesh.h"

namespace rigkiln {
namespace {

/// The manifest's keys for what a bake of a cache holds.
constexpr std::array<std::pair<const char*, int PackedContents::*>, 7> cacheKeys{
    {{"pieces", &PackedContents::pieceCount},
     {"foundBones", &PackedContents::foundBoneCount},
     {"softVertices", &PackedContents::softVertices},
     {"changingTriangles", &PackedContents::changingTriangles},
     {"particleSlots", &PackedContents::particleSlots},
     {"dynamicMeshes", &PackedContents::dynamicMeshes},
     {"colouredVertices", &PackedContents::colouredVertices}}};
class CompactEncoding final : public BakeEncoding {
public:
    CompactEncoding()
        : BakeEncoding({.name = "compact",
                        .title = "Compact",
                        .texelNouns = {"track", "tracks"},
                        .streams = {{"data"}},
                        .isLossless = true,
                        .storesNormals = true,
                        .isPacked = true,
                        .hasVertexLookups = false,
                        .shader = 2}) {}

    [[nodiscard]] int usedTexels(const VatDescriptor& descriptor) const override {
        return descriptor.contents.trackCount;
    }

    [[nodiscard]] PosedVertex play(const Vat& vat, const Mesh& mesh, int vertex,
                                   const FrameBlend& blend) const override {
        const auto frame = [&](int index) { return compact::FrameView(&vat.words[vat.frameAddresses[index]]); };
        return compact::playRecord(vat.words.data(), vat.descriptor.lookups.indexAt(mesh.lookups[vertex]),
                                   {mesh.positions[vertex], mesh.normals[vertex]}, frame(blend.first),
                                   frame(blend.second), blend.fraction);
    }

    [[nodiscard]] VertexLook look(const Vat& vat, const Mesh& mesh, int vertex,
                                  const FrameBlend& blend) const override {
        const auto frame = [&](int index) { return compact::FrameView(&vat.words[vat.frameAddresses[index]]); };
        return compact::lookOfRecord(vat.words.data(), vat.descriptor.lookups.indexAt(mesh.lookups[vertex]),
                                     frame(blend.first), frame(blend.second), blend.fraction);
    }

    [[nodiscard]] std::unique_ptr<BlockPlayer> makeBlockPlayer(const VatDescriptor& descriptor, const Rig& mesh,
                                                               const VertexTables& tables) const override {
        if (descriptor.contents.isDynamic()) {
            return makeDynamicPlayer(mesh, descriptor.lookups, tables.words);
        }
        return std::make_unique<CompactMesh>(mesh, compact::unpackRecords(tables.words,
                                                                          recordAddresses(mesh, descriptor.lookups),
                                                                          descriptor.contents.trackCount));
    }

    [[nodiscard]] Result<> check(const BakeSettings& settings) const override {
        if (settings.hasFixedRate()) {
            return fail("the compact mode puts frames where a budget needs them, and has no rate; leave the rate out, "
                        "or choose another mode");
        }
        if (settings.budget.keepFormat && settings.format != PixelFormat::Png8) {
            return fail("the compact mode stores integers in a png8; leave the format out, or choose another mode");
        }
        if (settings.normals == Normals::Packed) {
            return fail("the compact mode has no texture of normals to pack; choose normals separate or none");
        }
        return {};
    }

    void adapt(BakeSettings& settings) const override {
        settings.fps = settings.hasFixedRate() ? 0 : settings.fps;
        settings.budget.keepFormat = false;
        settings.normals = settings.normals == Normals::Packed ? Normals::Separate : settings.normals;
    }

    void writeKeys(const VatDescriptor& descriptor, QJsonObject& manifest) const override {
        const PackedContents& contents = descriptor.contents;
        manifest["lookups"] = toJson(descriptor.lookups);
        QJsonObject json{{"tracks", contents.trackCount},
                         {"morphs", contents.morphCount},
                         {"correctedVertices", contents.correctedVertices},
                         {"boneBytes", qint64{contents.boneBytes}},
                         {"morphBytes", qint64{contents.morphBytes}},
                         {"correctionBytes", qint64{contents.correctionBytes}}};
        if (contents.isOfCache()) {
            json["pointBytes"] = qint64{contents.pointBytes};
            for (const auto& [key, count] : cacheKeys) {
                json[key] = contents.*count;
            }
        }
        manifest["contents"] = json;
    }

    void readKeys(const Json& manifest, VatDescriptor& descriptor) const override {
        if (descriptor.format != PixelFormat::Png8) {
            reject("the textureFormat of a compact bake is png8");
        }
        const Json json = manifest["contents"];
        const auto bytes = [&](const char* key) { return json[key].integer(0, std::int64_t{1} << 40); };
        descriptor.streamCount = 1;
        descriptor.lookups = readLayout(manifest["lookups"]);
        descriptor.boneCount = static_cast<int>(manifest["boneCount"].integer());
        descriptor.contents = {static_cast<int>(json["tracks"].integer(0, compact::Track::maxSlot)),
                               static_cast<int>(json["morphs"].integer()),
                               static_cast<int>(json["correctedVertices"].integer()),
                               bytes("boneBytes"),
                               bytes("morphBytes"),
                               bytes("correctionBytes")};
        descriptor.contents.pointBytes = json["pointBytes"].present() ? bytes("pointBytes") : 0;
        for (const auto& [key, count] : cacheKeys) {
            descriptor.contents.*count = static_cast<int>(json[key].integerOr(
                0, 0, count == &PackedContents::dynamicMeshes ? compact::maxDynamicMeshes : maxVertices));
        }
    }
};

} // namespace

const BakeEncoding& compactEncoding() {
    static const CompactEncoding encoding;
    return encoding;
}

} // namespace rigkiln
