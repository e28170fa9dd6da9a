// The plain vertex animation texture: a frame holds each vertex's delta from the rest mesh. Its twin on the GPU is
// render/shaders/vat_vertices.glsl.

#include "core/baking/encodings/bake_encoding.h"

namespace rigkiln {
namespace {

class VertexEncoder final : public Encoder {
public:
    explicit VertexEncoder(const AnimationSource& source) : source_(source) {}

    void describe(VatDescriptor& descriptor, const BakeSettings& settings) const override {
        descriptor.streamCount = 1 + (settings.normals != Normals::None ? 1 : 0) + (source_.hasTangents() ? 1 : 0);
        descriptor.packed = settings.normals == Normals::Packed;
    }

    [[nodiscard]] Result<> checkCarries(std::span<const ClipSection> /*sections*/) const override {
        const Skeleton skeleton = source_.skeleton().value_or(Skeleton());
        if (const std::vector<int> dynamic = skeleton.dynamicMeshes(); !dynamic.empty()) {
            const Mesh& mesh = skeleton.rig->meshes[dynamic[0]];
            return fail("mesh \"{}\" {}, which only the mode compact and the Labs presets carry; leave the rate, the "
                        "format and the mode out, and choose an engine's preset",
                        mesh.name, mesh.particles ? "is made of particles" : "changes its topology");
        }
        return {};
    }

    [[nodiscard]] std::vector<Finding> losses() const override {
        if (source_.skeleton().value_or(Skeleton()).colouredMeshes.empty()) {
            return {};
        }
        return {{"colours-lost", formatted("the colours of \"{}\" change, and this bake keeps those of its first "
                                           "frame; the mode compact carries them",
                                           source_.name())}};
    }
    void encode(std::span<const Instant> instants, FrameBlock& block, std::size_t texels) const override {
        source_.sample(instants, block, texels);
    }

    [[nodiscard]] Box bounds(const FrameBlock& block, int frame, PixelFormat format) const override {
        Box box;
        const std::size_t count = source_.vertexCount();
        for (int axis = 0; axis < 3; ++axis) {
            std::tie(box.min[axis], box.max[axis]) =
                storedRange({source_.rest(0).planes()[axis], count}, {block.plane(0, frame, axis), count}, format);
        }
        return box;
    }

private:
    const AnimationSource& source_;
};

/// The stored frames are the deltas already.
class VertexPlayer final : public BlockPlayer {
public:
    VertexPlayer(const VatLayout& lookups, const Rig& mesh) {
        for (const glm::vec2& uv : lookupUvs(mesh)) {
            places_.push_back(lookups.indexAt(uv));
        }
        if (std::ranges::equal(places_, std::views::iota(0, static_cast<int>(places_.size())))) {
            places_ = {};
        }
    }

    [[nodiscard]] const FrameBlock& play(const FrameBlock& stored, std::span<FrameBlend> /*blends*/,
                                         FrameBlock& /*scratch*/) const override {
        return stored; // NOLINT(bugprone-return-const-ref-from-parameter): the interface says so.
    }
    [[nodiscard]] std::span<const int> places() const override { return places_; }

private:
    std::vector<int> places_;
};

class VertexEncoding final : public BakeEncoding {
public:
    VertexEncoding()
        : BakeEncoding({.name = "vertex",
                        .title = "Vertices",
                        .texelNouns = {"vertex", "vertices"},
                        .streams = {{"position"},
                                    {"normal", VatStream::Kind::Direction},
                                    {"tangent", VatStream::Kind::Direction}},
                        .storesDeltas = true,
                        .isLossless = true,
                        .storesNormals = true}) {}

    [[nodiscard]] int usedTexels(const VatDescriptor& descriptor) const override { return descriptor.vertexCount; }

    [[nodiscard]] PosedVertex play(const Vat& vat, const Mesh& mesh, int vertex,
                                   const FrameBlend& blend) const override {
        const int index = vat.descriptor.lookups.indexAt(mesh.lookups[vertex]);
        const auto delta = [&](const QByteArray& stream) {
            return glm::vec3(glm::mix(vat.texel(stream, blend.first, index), vat.texel(stream, blend.second, index),
                                      blend.fraction));
        };
        return {mesh.positions[vertex] + delta(vat.positions), mesh.normals[vertex] + delta(vat.normals)};
    }

    [[nodiscard]] glm::vec3 positionIn(const Vat& vat, const Mesh& mesh, int vertex, int frame) const override {
        return mesh.positions[vertex] +
               glm::vec3(vat.texel(vat.positions, frame, vat.descriptor.lookups.indexAt(mesh.lookups[vertex])));
    }

    [[nodiscard]] std::unique_ptr<BlockPlayer> makeBlockPlayer(const VatDescriptor& descriptor, const Rig& mesh,
                                                               const VertexTables& /*tables*/) const override {
        return std::make_unique<VertexPlayer>(descriptor.lookups, mesh);
    }

    [[nodiscard]] Box texelBounds(const Box& posed, const Box& rest) const override {
        return {posed.min - rest.max, posed.max - rest.min};
    }

    [[nodiscard]] Result<> check(const BakeSettings& settings) const override {
        if (settings.normals == Normals::None && settings.tangents == Switch::On) {
            return fail("tangents need normals; choose normals separate or packed");
        }
        return {};
    }

    [[nodiscard]] Result<std::unique_ptr<Encoder>> makeEncoder(const AnimationSource& source) const override {
        return std::make_unique<VertexEncoder>(source);
    }

    void readKeys(const Json& manifest, VatDescriptor& descriptor) const override {
        const std::vector<Json> pages = manifest["pages"].items();
        const Normals normals = manifest["normals"].choiceOr(normalPlaces, Normals::Separate);
        const bool hasTangents = !pages.empty() && pages[0]["tangent"].present();
        descriptor.streamCount = normals == Normals::None ? 1 : 2 + static_cast<int>(hasTangents);
        descriptor.packed = normals == Normals::Packed;
        descriptor.lookups = descriptor.layout;
    }

    /// In a banded texture, v points into the whole texture, at the vertex's first frame.
    void storeLookups(Rig& mesh, const VatDescriptor& descriptor,
                      std::span<const BoneWeights> /*weights*/) const override {
        if (!descriptor.isBanded()) {
            return;
        }
        const VatPage& page = descriptor.pages[0];
        for (glm::vec2& uv : lookupUvs(mesh)) {
            uv.y = (static_cast<float>(descriptor.rowOf(page, 0, 0, descriptor.lookups.texelAt(uv).y)) + 0.5f) /
                   static_cast<float>(page.height);
        }
    }

    [[nodiscard]] Result<std::vector<BoneWeights>> adoptLookups(Rig& mesh, VatDescriptor& descriptor) const override {
        if (descriptor.isBanded()) {
            const VatPage& page = descriptor.pages[0];
            for (glm::vec2& uv : lookupUvs(mesh)) {
                const float band =
                    std::floor(uv.y * static_cast<float>(page.height) / static_cast<float>(page.frames.count));
                uv.y = (band + 0.5f) / static_cast<float>(descriptor.lookups.rowsPerFrame);
            }
        }
        return {};
    }
};

} // namespace

const BakeEncoding& vertexEncoding() {
    static const VertexEncoding encoding;
    return encoding;
}

} // namespace rigkiln
