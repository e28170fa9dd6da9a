// Bone textures: a frame holds each bone's translation, even scale and rotation, and a vertex follows one bone or up to
// four. Their twin on the GPU is render/shaders/vat_bones.glsl.

#include "core/baking/encodings/bone_encoder.h"

namespace rigkiln {
namespace {

/// Skins all of a bake's vertices as one mesh, with the tuned kernel.
class BonePlayer final : public BlockPlayer {
public:
    BonePlayer(const VatDescriptor& descriptor, const Rig& mesh, std::span<const BoneWeights> weights) {
        skin_.joints.resize(descriptor.boneCount);
        for (const Mesh& part : mesh.meshes) {
            for (int i = 0; i < part.vertexCount(); ++i) {
                const BoneWeights& own = weights[descriptor.lookups.indexAt(part.lookups[i])];
                for (int k = 0; k < 4 && own.weights[k] > 0; ++k) {
                    skin_.influences.items.push_back({static_cast<std::uint32_t>(own.bones[k]), own.weights[k]});
                }
                skin_.influences.endVertex();
                skin_.positions.push_back(part.positions[i]);
                skin_.normals.push_back(part.normals[i]);
                rest_.push_back({part.positions[i], part.normals[i], 1});
            }
        }
    }

    [[nodiscard]] const FrameBlock& play(const FrameBlock& stored, std::span<FrameBlend> blends,
                                         FrameBlock& scratch) const override {
        std::vector<MeshPose> poses(blends.size());
        std::vector<const MeshPose*> frames;
        for (FrameBlend& blend : blends) {
            MeshPose& pose = poses[frames.size()];
            for (std::size_t bone = 0; bone < skin_.joints.size(); ++bone) {
                pose.joints.push_back(
                    boneMatrix(boneIn(stored, blend.first, bone), boneIn(stored, blend.second, bone), blend.fraction));
            }
            blend.first = blend.second = static_cast<int>(frames.size());
            frames.push_back(&pose);
        }
        scratch.reshape(static_cast<int>(blends.size()), rest_.size(), false);
        writeDeltas({skin_, rest_, frames, 0, skin_.vertexCount(), scratch.deltas()});
        return scratch;
    }

private:
    Mesh skin_;
    std::vector<RestVertex> rest_;
};

class BoneEncoding : public BakeEncoding {
public:
    BoneEncoding(std::string_view word, std::string_view title, bool weighted)
        : BakeEncoding({.name = word,
                        .title = title,
                        .texelNouns = {"bone", "bones"},
                        .streams = {{"translation"}, {"rotation", VatStream::Kind::Rotation}},
                        .channels = 4,
                        .hasVertexLookups = weighted,
                        .shader = 1}),
          weighted_(weighted) {}

    [[nodiscard]] int usedTexels(const VatDescriptor& descriptor) const override { return descriptor.boneCount; }

    [[nodiscard]] PosedVertex play(const Vat& vat, const Mesh& mesh, int vertex,
                                   const FrameBlend& blend) const override {
        const BoneWeights& own = vat.weights[vat.descriptor.lookups.indexAt(mesh.lookups[vertex])];
        glm::mat4 sum(0);
        for (int k = 0; k < 4 && own.weights[k] > 0; ++k) {
            const auto bone = static_cast<std::size_t>(own.bones[k]);
            const auto in = [&](int frame) {
                return BoneTexels{vat.texel(vat.positions, frame, bone), vat.texel(vat.normals, frame, bone)};
            };
            sum += own.weights[k] * boneMatrix(in(blend.first), in(blend.second), blend.fraction);
        }
        return {sum * glm::vec4(mesh.positions[vertex], 1), glm::mat3(sum) * mesh.normals[vertex]};
    }

    [[nodiscard]] std::unique_ptr<BlockPlayer> makeBlockPlayer(const VatDescriptor& descriptor, const Rig& mesh,
                                                               const VertexTables& tables) const override {
        return std::make_unique<BonePlayer>(descriptor, mesh, tables.weights);
    }

    [[nodiscard]] Box texelBounds(const Box& posed, const Box& rest) const override {
        return {posed.min - rest.reach(), posed.max + rest.reach()};
    }

    /// A quaternion's rounding turns a vertex about the origin, and a scale's stretches it from there.
    [[nodiscard]] float extraRounding(PixelFormat format, const Box& rest) const override {
        return rest.reach() * (format == PixelFormat::Exr16 ? 0x1.8p-10f : 0x1p-22f);
    }

    [[nodiscard]] Result<> check(const BakeSettings& settings) const override {
        if (isPng(settings.format)) {
            return fail("bone textures hold floats; choose exr16 or exr32");
        }
        return {};
    }

    void adapt(BakeSettings& settings) const override {
        if (isPng(settings.format)) {
            settings.format = PixelFormat::Exr16;
        }
    }

    [[nodiscard]] Result<std::unique_ptr<Encoder>> makeEncoder(const AnimationSource& source) const override {
        RK_TRY(skeleton, source.skeleton());
        if (skeleton.isSimulated) {
            return fail(
                "bones cannot carry cloth; choose the mode auto with an engine other than Babylon.js, or leave the "
                "cloth's meshes out");
        }
        if (skeleton.isCached) {
            return fail("\"{}\" is a cache, which has no bones; choose the mode auto, or have `rigkiln skin` find "
                        "bones and bake its result",
                        source.name());
        }
        return std::make_unique<BoneEncoder>(source, std::move(skeleton), weighted_);
    }

    [[nodiscard]] bool fits(const VatDescriptor& descriptor, int maxSize) const override {
        return descriptor.layout.rowsPerFrame == 1 && 2 * descriptor.lookups.rowsPerFrame <= maxSize;
    }

    void writeKeys(const VatDescriptor& descriptor, QJsonObject& manifest) const override {
        manifest["lookups"] = toJson(descriptor.lookups);
    }

    void readKeys(const Json& manifest, VatDescriptor& descriptor) const override {
        descriptor.lookups = readLayout(manifest["lookups"]);
        descriptor.boneCount = static_cast<int>(manifest["boneCount"].integer(1, descriptor.layout.width));
    }

private:
    bool weighted_;
};

/// A vertex follows its heaviest bone, which its lookup's u names.
class RigidBoneEncoding final : public BoneEncoding {
public:
    RigidBoneEncoding() : BoneEncoding("bone", "Rigid bones", false) {}

    void storeLookups(Rig& mesh, const VatDescriptor& descriptor, std::span<const BoneWeights> weights) const override {
        for (glm::vec2& uv : lookupUvs(mesh)) {
            uv = {weights[descriptor.lookups.indexAt(uv)].bones[0] / static_cast<float>(descriptor.boneCount), 0};
        }
    }

    [[nodiscard]] Result<std::vector<BoneWeights>> adoptLookups(Rig& mesh, VatDescriptor& descriptor) const override {
        if (mesh.vertexCount() != descriptor.vertexCount) { // Any mesh that names these bones plays.
            RK_TRY(lookups, chooseLayout(mesh.vertexCount(), maxTextureSize));
            descriptor.vertexCount = static_cast<int>(mesh.vertexCount());
            descriptor.lookups = lookups;
        }
        const auto bones = static_cast<float>(descriptor.boneCount);
        std::vector<BoneWeights> weights;
        for (glm::vec2& uv : lookupUvs(mesh)) {
            weights.push_back({{glm::clamp(std::floor(uv.x * bones + 0.5f), 0.0f, bones - 1), 0, 0, 0}});
            uv = descriptor.lookups.lookupUv(static_cast<int>(weights.size()) - 1);
        }
        return weights;
    }
};

/// A vertex finds up to four bones in the upper half of a table, and their weights in the lower.
class WeightedBoneEncoding final : public BoneEncoding {
public:
    WeightedBoneEncoding() : BoneEncoding("bone-weighted", "Weighted bones", true) {}

    [[nodiscard]] std::int64_t tableBytes(const VatDescriptor& descriptor) const override {
        return static_cast<std::int64_t>(descriptor.lookups.texelsPerFrame() * sizeof(BoneWeights));
    }

    [[nodiscard]] FloatImage makeTable(const VatDescriptor& descriptor,
                                       std::span<const BoneWeights> weights) const override {
        const VatLayout& lookups = descriptor.lookups;
        FloatImage image({lookups.width, 2 * lookups.rowsPerFrame}, 4);
        for (int vertex = 0; vertex < std::ssize(weights); ++vertex) {
            const glm::ivec2 at = lookups.texel(vertex);
            image.set(at.x, at.y, weights[vertex].bones);
            image.set(at.x, at.y + lookups.rowsPerFrame, weights[vertex].weights);
        }
        return image;
    }

    [[nodiscard]] Result<std::vector<BoneWeights>> readTable(const Path& file,
                                                             const VatDescriptor& descriptor) const override {
        const VatLayout& lookups = descriptor.lookups;
        RK_TRY(image, readImage(file, 4));
        if (image.size() != glm::ivec2(lookups.width, 2 * lookups.rowsPerFrame)) {
            return fail("{}: it is not {} x {}, as the manifest says; was it resized?", toText(file), lookups.width,
                        2 * lookups.rowsPerFrame);
        }
        std::vector<BoneWeights> weights(lookups.texelsPerFrame());
        for (int vertex = 0; vertex < descriptor.vertexCount; ++vertex) {
            const glm::ivec2 at = lookups.texel(vertex);
            const BoneWeights own{image.at(at.x, at.y), image.at(at.x, at.y + lookups.rowsPerFrame)};
            const bool whole =
                own.bones == glm::clamp(glm::floor(own.bones), 0.0f, static_cast<float>(descriptor.boneCount - 1));
            if (!whole || !(own.weights[0] > 0 && std::abs(glm::dot(own.weights, glm::vec4(1)) - 1) < 0.01f)) {
                return fail("{}: texel {} is not four bones and their weights; was it converted or flipped?",
                            toText(file), vertex);
            }
            weights[vertex] = own;
        }
        return weights;
    }
};

} // namespace

const BakeEncoding& rigidBoneEncoding() {
    static const RigidBoneEncoding encoding;
    return encoding;
}

const BakeEncoding& weightedBoneEncoding() {
    static const WeightedBoneEncoding encoding;
    return encoding;
}

} // namespace rigkiln
