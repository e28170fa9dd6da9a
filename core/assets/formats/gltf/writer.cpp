#include "core/assets/formats/gltf/writer.h"

#include "core/assets/formats/gltf/constants.h"
#include "core/assets/rig/mip_chain.h"
#include "core/base/box.h"
#include "core/base/json.h"

#include <QJsonDocument>
#include <QtEndian>

namespace rigkiln {
namespace {

void padToWord(QByteArray& bytes, char filler) {
    bytes.append((4 - bytes.size() % 4) % 4, filler);
}

QByteArray littleEndianWord(qsizetype value) {
    const quint32_le stored(static_cast<quint32>(value));
    return {reinterpret_cast<const char*>(&stored), sizeof(stored)};
}

int wrapMode(Wrap wrap) {
    constexpr std::array modes{gltf::Repeat, gltf::ClampToEdge, gltf::MirroredRepeat};
    return modes[static_cast<int>(wrap)];
}

class GlbWriter {
public:
    explicit GlbWriter(const Rig& rig) {
        for (const Texture& texture : rig.textures) {
            textures_.push_back(addTexture(texture));
        }
        for (const Material& material : rig.materials) {
            addMaterial(material);
        }
        for (const Mesh& mesh : rig.meshes) {
            addMesh(mesh);
        }
    }

    QByteArray bytes() {
        padToWord(binary_, '\0');
        add("buffers", {{"byteLength", binary_.size()}});
        QJsonObject root{{"asset", QJsonObject{{"version", "2.0"}, {"generator", "Rigkiln"}}},
                         {"scene", add("scenes", {{"nodes", sceneNodes_}})}};
        for (const auto& [name, list] : lists_) {
            root[name] = list;
        }
        QByteArray json = QJsonDocument(root).toJson(QJsonDocument::Compact);
        padToWord(json, ' ');
        const QByteArray chunks = littleEndianWord(json.size()) + "JSON" + json + littleEndianWord(binary_.size()) +
                                  QByteArray("BIN", 4) + binary_;
        return "glTF" + littleEndianWord(2) + littleEndianWord(12 + chunks.size()) + chunks;
    }

private:
    int add(const QString& list, const QJsonObject& item) {
        lists_[list].append(item);
        return static_cast<int>(lists_[list].size()) - 1;
    }

    int addView(QByteArrayView bytes, QJsonObject view = {}) {
        padToWord(binary_, '\0');
        view["buffer"] = 0;
        view["byteOffset"] = binary_.size();
        view["byteLength"] = bytes.size();
        binary_.append(bytes);
        return add("bufferViews", view);
    }

    template <class T>
    int addAccessor(const std::vector<T>& values, QJsonObject accessor = {}) {
        constexpr bool indices = std::is_integral_v<T>;
        const QByteArrayView bytes(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
        accessor["bufferView"] = addView(bytes, {{"target", indices ? gltf::ElementArrayBuffer : gltf::ArrayBuffer}});
        accessor["componentType"] = indices ? gltf::UnsignedInt : gltf::Float;
        accessor["type"] = indices ? QString("SCALAR") : QString("VEC%1").arg(sizeof(T) / 4);
        accessor["count"] = static_cast<qint64>(values.size());
        return add("accessors", accessor);
    }

    /// glTF takes only PNG and JPEG. An image that cannot be decoded is left out, and -1 returned.
    int addTexture(const Texture& texture) {
        const bool jpeg = texture.isJpeg();
        QByteArray bytes = texture.encoded;
        if (!jpeg && !texture.isPng()) {
            const Result<QImage> image = decodeImage(texture);
            if (!image) {
                return -1;
            }
            bytes = encodePng(*image);
        }
        const int image = add("images", {{"name", toJson(texture.name)},
                                         {"mimeType", jpeg ? "image/jpeg" : "image/png"},
                                         {"bufferView", addView(bytes)}});
        const int sampler = add("samplers", {{"magFilter", texture.nearest ? gltf::Nearest : gltf::Linear},
                                             {"minFilter", gltf::LinearMipmapLinear},
                                             {"wrapS", wrapMode(texture.wrapU)},
                                             {"wrapT", wrapMode(texture.wrapV)}});
        return add("textures", {{"source", image}, {"sampler", sampler}});
    }

    void useTexture(QJsonObject& owner, const QString& slot, int texture, QJsonObject use = {}) const {
        if (texture >= 0 && textures_[texture] >= 0) {
            use["index"] = textures_[texture];
            owner[slot] = use;
        }
    }

    void addMaterial(const Material& material) {
        QJsonObject surface{{"baseColorFactor", toJson(glm::clamp(material.baseColour, 0.0f, 1.0f))},
                            {"metallicFactor", toJson(material.metallic)},
                            {"roughnessFactor", toJson(material.roughness)}};
        useTexture(surface, "baseColorTexture", material.baseColourTexture);
        useTexture(surface, "metallicRoughnessTexture", material.metallicRoughnessTexture);
        QJsonObject description{{"name", toJson(material.name)},
                                {"pbrMetallicRoughness", surface},
                                {"emissiveFactor", toJson(material.emissive)},
                                {"doubleSided", material.doubleSided}};
        useTexture(description, "normalTexture", material.normalTexture, {{"scale", toJson(material.normalScale)}});
        useTexture(description, "emissiveTexture", material.emissiveTexture);
        if (material.alphaCutoff > 0) {
            description["alphaMode"] = "MASK";
            description["alphaCutoff"] = toJson(material.alphaCutoff);
        }
        add("materials", description);
    }

    void addMesh(const Mesh& mesh) {
        const Box box = boundsOf(mesh.positions);
        const auto exactly = [](glm::dvec3 v) { return QJsonArray{v.x, v.y, v.z}; };
        QJsonObject attributes{
            {"POSITION", addAccessor(mesh.positions, {{"min", exactly(box.min)}, {"max", exactly(box.max)}})}};
        const auto addIfPresent = [&](const char* name, const auto& values) {
            if (!values.empty()) {
                attributes[name] = addAccessor(values);
            }
        };
        addIfPresent("NORMAL", mesh.normals);
        addIfPresent("TANGENT", mesh.tangents);
        // A second set may not come without a first.
        addIfPresent("TEXCOORD_0", mesh.uvs.empty() ? std::vector<glm::vec2>(mesh.secondUvs.size()) : mesh.uvs);
        addIfPresent("TEXCOORD_1", mesh.secondUvs);
        addIfPresent("COLOR_0", mesh.colours);
        const QJsonObject primitive{
            {"attributes", attributes}, {"indices", addAccessor(mesh.indices)}, {"material", mesh.material}};
        const int index = add("meshes", {{"name", toJson(mesh.name)}, {"primitives", QJsonArray{primitive}}});
        sceneNodes_.append(add("nodes", {{"name", toJson(mesh.name)}, {"mesh", index}}));
    }

    std::map<QString, QJsonArray> lists_;
    std::vector<int> textures_; ///< The file's texture for each of the rig's.
    QJsonArray sceneNodes_;
    QByteArray binary_;
};

} // namespace

QByteArray encodeGlb(const Rig& rig) {
    return GlbWriter(rig).bytes();
}

} // namespace rigkiln
