#include "core/assets/formats/gltf/writer.h"

#include "core/assets/formats/gltf/constants.h"
#include "core/base/box.h"
#include "core/base/json.h"
#include "core/base/views.h"

#include <QJsonDocument>
#include <QtEndian>

#include <ranges>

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

QJsonObject toGltf(const Material& material) {
    const auto useTexture = [](QJsonObject& owner, const char* slot, int texture, QJsonObject use = {}) {
        if (texture >= 0) {
            use["index"] = texture;
            owner[slot] = use;
        }
    };
    QJsonObject surface{{"baseColorFactor", toJson(glm::clamp(material.baseColour, 0.0f, 1.0f))},
                        {"metallicFactor", toJson(material.metallic)},
                        {"roughnessFactor", toJson(material.roughness)}};
    useTexture(surface, "baseColorTexture", material.baseColourTexture);
    useTexture(surface, "metallicRoughnessTexture", material.metallicRoughnessTexture);
    const float strength = std::max({material.emissive.r, material.emissive.g, material.emissive.b, 1.0f});
    QJsonObject description{{"name", toJson(material.name)},
                            {"pbrMetallicRoughness", surface},
                            {"emissiveFactor", toJson(material.emissive / strength)},
                            {"doubleSided", material.doubleSided}};
    useTexture(description, "normalTexture", material.normalTexture, {{"scale", toJson(material.normalScale)}});
    useTexture(description, "emissiveTexture", material.emissiveTexture,
               {{"texCoord", material.emissiveOnSecondUvs ? 1 : 0}});
    useTexture(description, "occlusionTexture", material.occlusionTexture,
               {{"strength", toJson(material.occlusionStrength)}, {"texCoord", material.occlusionOnSecondUvs ? 1 : 0}});
    if (material.emissiveOnSecondUvs || material.occlusionOnSecondUvs) {
        // Godot's importer passes over "texCoord" in most versions, and keeps extras for our script.
        description["extras"] = QJsonObject{{"emissiveOnSecondUvs", material.emissiveOnSecondUvs},
                                            {"occlusionOnSecondUvs", material.occlusionOnSecondUvs}};
    }
    QJsonObject extensions;
    if (strength > 1) {
        extensions["KHR_materials_emissive_strength"] = QJsonObject{{"emissiveStrength", toJson(strength)}};
    }
    if (material.isUnlit) {
        extensions["KHR_materials_unlit"] = QJsonObject();
    }
    if (!extensions.isEmpty()) {
        description["extensions"] = extensions;
    }
    if (material.isBlended) {
        description["alphaMode"] = "BLEND";
    } else if (material.alphaCutoff > 0) {
        description["alphaMode"] = "MASK";
        description["alphaCutoff"] = toJson(material.alphaCutoff);
    }
    return description;
}

QJsonObject nodeAt(const std::string& name, const Transform& rest, const std::optional<glm::mat4>& matrix) {
    const Transform own = matrix ? decompose(*matrix) : rest;
    return {{"name", toJson(name)},
            {"translation", toJson(own.translation)},
            {"rotation", toJson(glm::vec4(own.rotation.x, own.rotation.y, own.rotation.z, own.rotation.w))},
            {"scale", toJson(own.scale)}};
}
class GlbWriter {
public:
    explicit GlbWriter(const Rig& rig) {
        for (const Texture& texture : rig.textures) {
            addTexture(texture);
        }
        for (const Material& material : rig.materials) {
            const QJsonObject description = toGltf(material);
            add("materials", description);
            for (const QString& extension : description["extensions"].toObject().keys()) {
                if (QJsonArray& used = lists_["extensionsUsed"]; !used.contains(extension)) {
                    used.append(extension);
                }
            }
        }
    }

    void addAtRest(const Rig& rig, bool asOneMesh) {
        for (const auto meshes : chunks(rig.meshes, asOneMesh ? rig.meshes.size() : 1)) {
            addMesh(asOneMesh ? rig.name : meshes[0].name, meshes);
        }
    }

    void addAnimated(const Rig& rig) {
        // The rig's nodes keep their numbers. A node for each mesh follows, and last the one root that a skin needs.
        const auto root = static_cast<int>(rig.nodes.size() + rig.meshes.size());
        std::vector<QJsonObject> nodes(root + 1, {{"name", toJson(rig.name)}});
        std::vector<QJsonArray> children(nodes.size());
        for (int index = 0; const Node& node : rig.nodes) {
            nodes[index] = nodeAt(node.name, node.rest, node.matrix);
            children[node.parent < 0 ? root : node.parent].append(index++);
        }
        for (auto index = static_cast<int>(rig.nodes.size()); const Mesh& mesh : rig.meshes) {
            nodes[index] = addAnimatedMesh(mesh);
            (mesh.rigid ? children[mesh.joints[0].node] : sceneNodes_).append(index++);
        }
        for (auto [node, own] : std::views::zip(nodes, children)) {
            node["children"] = own.isEmpty() ? QJsonValue(QJsonValue::Undefined) : own;
            add("nodes", node);
        }
        sceneNodes_.prepend(root);
        for (const Clip& clip : rig.clips | std::views::filter([](const Clip& own) { return !own.channels.empty(); })) {
            addClip(clip, static_cast<int>(rig.nodes.size()));
        }
    }

    QByteArray bytes(const char* generator) {
        padToWord(binary_, '\0');
        add("buffers", {{"byteLength", binary_.size()}});
        QJsonObject root{{"asset", QJsonObject{{"version", "2.0"}, {"generator", generator}}},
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
        if constexpr (indices) {
            accessor["componentType"] = gltf::UnsignedInt;
            accessor["type"] = "SCALAR";
        } else {
            accessor["componentType"] = std::is_same_v<T, glm::u16vec4> ? gltf::UnsignedShort : gltf::Float;
            accessor["type"] = QString("VEC%1").arg(T::length());
        }
        accessor["count"] = static_cast<qint64>(values.size());
        return add("accessors", accessor);
    }

    void addTexture(const Texture& texture) {
        const int image = add("images", {{"name", toJson(texture.name)},
                                         {"mimeType", texture.isJpeg() ? "image/jpeg" : "image/png"},
                                         {"bufferView", addView(texture.encoded)}});
        const int sampler = add("samplers", {{"magFilter", texture.nearest ? gltf::Nearest : gltf::Linear},
                                             {"minFilter", gltf::LinearMipmapLinear},
                                             {"wrapS", wrapMode(texture.wrapU)},
                                             {"wrapT", wrapMode(texture.wrapV)}});
        add("textures", {{"source", image}, {"sampler", sampler}});
    }

    void addWeights(const Mesh& mesh, QJsonObject& attributes) {
        std::vector<glm::u16vec4> joints(mesh.positions.size());
        std::vector<glm::vec4> weights(joints.size());
        for (std::size_t vertex = 0; vertex < joints.size(); ++vertex) {
            for (int k = 0; const auto [joint, weight] : mesh.influences.of(vertex) | std::views::take(4)) {
                joints[vertex][k] = static_cast<std::uint16_t>(joint);
                weights[vertex][k++] = weight;
            }
        }
        attributes["JOINTS_0"] = addAccessor(joints);
        attributes["WEIGHTS_0"] = addAccessor(weights);
    }

    void addSkin(std::size_t count) {
        QJsonArray joints;
        for (std::size_t joint = 1; joint < count; ++joint) {
            joints.append(add("nodes", {{"name", QString("bone %1").arg(joint)}}));
        }
        // The first joint is the others' parent. Babylon.js would count any other parent as a further bone.
        QJsonObject root{{"name", "bone 0"}};
        if (!joints.isEmpty()) {
            root["children"] = joints;
        }
        joints.prepend(add("nodes", root));
        sceneNodes_.append(joints.first());
        add("skins", {{"joints", joints}});
    }

    int addPositions(const std::vector<glm::vec3>& positions) {
        const Box box = boundsOf(positions);
        const auto exactly = [](glm::dvec3 v) { return QJsonArray{v.x, v.y, v.z}; };
        return addAccessor(positions, {{"min", exactly(box.min)}, {"max", exactly(box.max)}});
    }

    QJsonObject addPrimitive(const Mesh& mesh) {
        QJsonObject attributes{{"POSITION", addPositions(mesh.positions)}};
        const auto addIfPresent = [&](const char* name, const auto& values) {
            if (!values.empty()) {
                attributes[name] = addAccessor(values);
            }
        };
        addIfPresent("NORMAL", mesh.normals);
        addIfPresent("TANGENT", mesh.tangents);
        addIfPresent("TEXCOORD_0", mesh.uvs);
        for (std::size_t set = 0; set < mesh.furtherUvs.size(); ++set) {
            attributes[QString("TEXCOORD_%1").arg(set + 1)] = addAccessor(mesh.furtherUvs[set]);
        }
        if (mesh.alphas.empty()) {
            addIfPresent("COLOR_0", mesh.colours);
        } else {
            const auto joined = [](glm::vec3 colour, float alpha) { return glm::vec4(colour, alpha); };
            addIfPresent("COLOR_0",
                         std::vector(std::from_range, std::views::zip_transform(joined, mesh.colours, mesh.alphas)));
        }
        if (!mesh.rigid) {
            addWeights(mesh, attributes);
        }
        return {{"attributes", attributes}, {"indices", addAccessor(mesh.indices)}, {"material", mesh.material}};
    }

    void addMesh(const std::string& name, std::span<const Mesh> parts) {
        const QJsonArray primitives = toJsonArray(parts, [this](const Mesh& part) { return addPrimitive(part); });
        QJsonObject node{{"name", toJson(name)},
                         {"mesh", add("meshes", {{"name", toJson(name)}, {"primitives", primitives}})}};
        if (!parts[0].rigid) {
            if (!lists_.contains("skins")) {
                addSkin(parts[0].joints.size());
            }
            node["skin"] = 0;
        }
        sceneNodes_.append(add("nodes", node));
    }

    /// Adds values that are not of vertices, each of `width` floats.
    int addNumbers(std::span<const float> values, int width, QJsonObject accessor = {}) {
        const QString wider = width == 16 ? "MAT4" : QString("VEC%1").arg(width);
        accessor["bufferView"] = addView(QByteArrayView(std::as_bytes(values)));
        accessor["componentType"] = gltf::Float;
        accessor["type"] = width == 1 ? "SCALAR" : wider;
        accessor["count"] = static_cast<qint64>(values.size()) / width;
        return add("accessors", accessor);
    }

    QJsonArray addMorphs(const Mesh& mesh) {
        std::vector positions(mesh.morphTargets.size(), std::vector<glm::vec3>(mesh.positions.size()));
        auto normals = positions;
        for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
            for (const MorphDelta& delta : mesh.morphDeltas.of(vertex)) {
                std::tie(positions[delta.target][vertex], normals[delta.target][vertex]) =
                    std::tie(delta.position, delta.normal);
            }
        }
        QJsonArray targets;
        for (const auto& [moved, turned] : std::views::zip(positions, normals)) {
            targets.append(QJsonObject{{"POSITION", addPositions(moved)}, {"NORMAL", addAccessor(turned)}});
        }
        return targets;
    }

    /// Returns the mesh's node.
    QJsonObject addAnimatedMesh(const Mesh& mesh) {
        QJsonObject primitive = addPrimitive(mesh);
        QJsonObject description{{"name", toJson(mesh.name)}};
        if (!mesh.morphTargets.empty()) {
            primitive["targets"] = addMorphs(mesh);
            description["weights"] =
                toJsonArray(mesh.morphTargets, [](const MorphTarget& own) { return toJson(own.restWeight); });
            description["extras"] =
                QJsonObject{{"targetNames",
                             toJsonArray(mesh.morphTargets, [](const MorphTarget& own) { return toJson(own.name); })}};
        }
        description["primitives"] = QJsonArray{primitive};
        const bool isOffset = mesh.rigid && mesh.joints[0].inverseBind != glm::mat4(1);
        QJsonObject node =
            isOffset ? nodeAt(mesh.name, {}, mesh.joints[0].inverseBind) : QJsonObject{{"name", toJson(mesh.name)}};
        node["mesh"] = add("meshes", description);
        if (!mesh.rigid) {
            std::vector<float> matrices;
            for (const Joint& joint : mesh.joints) {
                matrices.append_range(std::bit_cast<std::array<float, 16>>(joint.inverseBind));
            }
            node["skin"] =
                add("skins", {{"joints", toJsonArray(mesh.joints, [](const Joint& joint) { return joint.node; })},
                              {"inverseBindMatrices", addNumbers(matrices, 16)}});
        }
        return node;
    }

    void addClip(const Clip& clip, int firstMeshNode) {
        constexpr std::array paths{"translation", "rotation", "scale", "weights"};
        constexpr std::array interpolations{"STEP", "LINEAR", "CUBICSPLINE"};
        QJsonArray samplers;
        QJsonArray channels;
        for (const Channel& channel : clip.channels) {
            const bool isOfMesh = channel.property == Property::MorphWeights;
            std::vector<float> times = channel.times;
            for (float earliest = 0;
                 float& time : times) { // glTF's times start at 0 or later, and no two are the same.
                time = std::max(time, earliest);
                earliest = std::nextafter(time, INFINITY);
            }
            const QJsonObject target{{"node", channel.target + (isOfMesh ? firstMeshNode : 0)},
                                     {"path", paths[std::to_underlying(channel.property)]}};
            channels.append(QJsonObject{{"sampler", samplers.size()}, {"target", target}});
            samplers.append(QJsonObject{
                {"input",
                 addNumbers(times, 1, {{"min", QJsonArray{times.front()}}, {"max", QJsonArray{times.back()}}})},
                {"output", addNumbers(channel.values, isOfMesh ? 1 : channel.width)},
                {"interpolation", interpolations[std::to_underlying(channel.interpolation)]}});
        }
        add("animations", {{"name", toJson(clip.name)}, {"samplers", samplers}, {"channels", channels}});
    }
    std::map<QString, QJsonArray> lists_;
    QJsonArray sceneNodes_;
    QByteArray binary_;
};

} // namespace

QByteArray encodeGlb(const Rig& rig, bool asOneMesh) {
    GlbWriter writer(rig);
    writer.addAtRest(rig, asOneMesh);
    return writer.bytes("Rigkiln"); // isBakedMesh knows a bake's mesh by this name.
}

QByteArray encodeAnimatedGlb(const Rig& rig) {
    GlbWriter writer(rig);
    writer.addAnimated(rig);
    return writer.bytes("Rigkiln skin");
}

} // namespace rigkiln
