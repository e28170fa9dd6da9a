#include "core/assets/formats/fbx/writer.h"

#include "core/assets/formats/fbx/record_writer.h"
#include "core/base/result.h"
#include "core/base/views.h"

#include <algorithm>
#include <ranges>

namespace rigkiln {
namespace {

using namespace std::string_literals;
using Fields = std::vector<fbx::RecordWriter::Field>;

/// The components of a vector that `of` gives for each vertex of some meshes, end to end.
std::vector<double> perVertex(std::span<const Mesh> meshes, const auto& of) {
    std::vector<double> numbers;
    for (const Mesh& mesh : meshes) {
        for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
            const auto vector = of(mesh, vertex);
            numbers.append_range(std::span(&vector.x, vector.length()));
        }
    }
    return numbers;
}

class SceneWriter {
public:
    SceneWriter(const Rig& rig, bool asOneMesh) : rig_(rig) {
        const auto models = chunks(rig.meshes, asOneMesh ? rig.meshes.size() : 1);
        addHeader();
        addDefinitions(static_cast<int>(models.size()));
        out_.add("Objects", {}, [&] {
            std::ranges::for_each(rig.textures, [&](const Texture& texture) { addTexture(texture); });
            std::ranges::for_each(rig.materials, [&](const Material& material) { addMaterial(material); });
            for (const auto meshes : models) {
                addModel(asOneMesh ? rig.name : meshes[0].name, meshes);
            }
        });
        out_.add("Connections", {}, [&] {
            std::ranges::for_each(connections_, [&](const Fields& connection) { out_.add("C", connection); });
        });
    }

    QByteArray bytes() { return out_.finish(); }

private:
    static constexpr std::int64_t rootId = 0;

    /// Each property has its name, two types, flags, and its values.
    void addProperties(const std::vector<Fields>& properties) {
        out_.add("Properties70", {},
                 [&] { std::ranges::for_each(properties, [&](const Fields& property) { out_.add("P", property); }); });
    }

    void addHeader() {
        const auto integer = [](std::string name, int value) { return Fields{name, "int"s, "Integer"s, ""s, value}; };
        out_.add("FBXHeaderExtension", {}, [&] {
            out_.add("FBXHeaderVersion", {1003});
            out_.add("FBXVersion", {fbx::RecordWriter::version});
            out_.add("EncryptionType", {0});
            out_.add("Creator", {"Rigkiln"s});
        });
        out_.addIdentity();
        out_.add("Creator", {"Rigkiln"s});
        out_.add("GlobalSettings", {}, [&] {
            out_.add("Version", {1000});
            addProperties({integer("UpAxis", 1),
                           integer("UpAxisSign", 1),
                           integer("FrontAxis", 2),
                           integer("FrontAxisSign", 1),
                           integer("CoordAxis", 0),
                           integer("CoordAxisSign", 1),
                           {"UnitScaleFactor"s, "double"s, "Number"s, ""s, 100.0},
                           {"OriginalUnitScaleFactor"s, "double"s, "Number"s, ""s, 100.0}});
        });
        out_.add("Documents", {}, [&] {
            out_.add("Count", {1});
            out_.add("Document", {++lastId_, "Scene"s, "Scene"s}, [&] { out_.add("RootNode", {rootId}); });
        });
        out_.add("References");
    }

    void addDefinitions(int modelCount) {
        const auto textureCount = static_cast<int>(rig_.textures.size());
        const std::vector<std::pair<std::string, int>> counts{
            {"GlobalSettings", 1},     {"Model", modelCount},
            {"Geometry", modelCount},  {"Material", static_cast<int>(rig_.materials.size())},
            {"Texture", textureCount}, {"Video", textureCount}};
        out_.add("Definitions", {}, [&] {
            out_.add("Version", {100});
            out_.add("Count", {std::ranges::fold_left(std::views::values(counts), 0, std::plus())});
            for (const auto& kind : counts) {
                out_.add("ObjectType", {kind.first}, [&] { out_.add("Count", {kind.second}); });
            }
        });
    }

    std::int64_t addObject(const std::string& kind, const std::string& name, const std::string& subkind,
                           const std::function<void()>& addContent) {
        out_.add(kind, {++lastId_, name + "\0\1"s + kind, subkind}, addContent);
        return lastId_;
    }

    void addTexture(const Texture& texture) {
        const std::int64_t video = addObject("Video", texture.name, "Clip", [&] {
            out_.add("Type", {"Clip"s});
            out_.add("Filename", {texture.name});
            out_.add("RelativeFilename", {texture.name});
        });
        textureIds_.push_back(addObject("Texture", texture.name, "", [&] {
            out_.add("Type", {"TextureVideoClip"s});
            out_.add("Version", {202});
            addProperties({{"WrapModeU"s, "enum"s, ""s, ""s, texture.wrapU == Wrap::Clamp ? 1 : 0},
                           {"WrapModeV"s, "enum"s, ""s, ""s, texture.wrapV == Wrap::Clamp ? 1 : 0}});
            out_.add("FileName", {texture.name});
            out_.add("RelativeFilename", {texture.name});
        }));
        connections_.push_back({"OO"s, video, textureIds_.back()});
    }

    /// FBX has only a Phong material, so this is the nearest to the rig's.
    void addMaterial(const Material& material) {
        const auto colour = [](std::string name, glm::dvec3 c) {
            return Fields{name, "Color"s, ""s, "A"s, c.r, c.g, c.b};
        };
        const auto number = [](std::string name, double value) { return Fields{name, "Number"s, ""s, "A"s, value}; };
        materialIds_.push_back(addObject("Material", material.name, "", [&] {
            out_.add("Version", {102});
            out_.add("ShadingModel", {"Phong"s});
            addProperties({colour("DiffuseColor", material.baseColour), colour("EmissiveColor", material.emissive),
                           number("Shininess", 100 * std::pow(1 - material.roughness, 2)),
                           number("ReflectionFactor", material.metallic),
                           number("TransparencyFactor", material.isBlended ? 1 - material.baseColour.a : 0)});
        }));
        for (const auto& [texture, property] :
             {std::pair(material.baseColourTexture, "DiffuseColor"s),
              {material.normalTexture, "NormalMap"s},
              {material.emissiveTexture, "EmissiveColor"s},
              {material.alphaCutoff > 0 ? material.baseColourTexture : -1, "TransparencyFactor"s}}) {
            if (texture >= 0) {
                connections_.push_back({"OP"s, textureIds_[texture], materialIds_.back(), property});
            }
        }
    }

    /// Adds an element of the geometry. With `indexKey`, the corners index its values, which every reader takes for
    /// UVs and colours.
    void addElement(const std::string& kind, int layer, const std::string& name, const char* key,
                    std::vector<double> values, const char* indexKey = nullptr) {
        out_.add(kind, {layer}, [&] {
            out_.add("Version", {101});
            out_.add("Name", {name});
            out_.add("MappingInformationType", {indexKey != nullptr ? "ByPolygonVertex"s : "ByVertice"s});
            out_.add("ReferenceInformationType", {indexKey != nullptr ? "IndexToDirect"s : "Direct"s});
            out_.add(key, {std::move(values)});
            if (indexKey != nullptr) {
                out_.add(indexKey, {corners_});
            }
        });
        layers_.resize(std::max<std::size_t>(layers_.size(), layer + 1));
        layers_[layer].push_back(kind);
    }

    void addAttributes(std::span<const Mesh> meshes) {
        addElement("LayerElementNormal", 0, "", "Normals",
                   perVertex(meshes, [](const Mesh& mesh, std::size_t i) { return mesh.normals[i]; }));
        if (!meshes[0].tangents.empty()) {
            addElement("LayerElementBinormal", 0, "UV0", "Binormals",
                       perVertex(meshes, [](const Mesh& mesh, std::size_t i) {
                           return glm::cross(mesh.normals[i], glm::vec3(mesh.tangents[i])) * mesh.tangents[i].w;
                       }));
            addElement("LayerElementTangent", 0, "UV0", "Tangents",
                       perVertex(meshes, [](const Mesh& mesh, std::size_t i) { return glm::vec3(mesh.tangents[i]); }));
        }
        if (!meshes[0].colours.empty()) {
            const auto colour = [](const Mesh& mesh, std::size_t i) {
                return glm::vec4(mesh.colours[i], mesh.alphas.empty() ? 1 : mesh.alphas[i]);
            };
            addElement("LayerElementColor", 0, "Colour", "Colors", perVertex(meshes, colour), "ColorIndex");
        }
        for (int set = 0; set <= std::ssize(meshes[0].furtherUvs) && !meshes[0].uvs.empty(); ++set) {
            const auto flipped = [set](const Mesh& mesh, std::size_t i) {
                const glm::dvec2 uv = (set == 0 ? mesh.uvs : mesh.furtherUvs[set - 1])[i];
                return glm::dvec2(uv.x, 1 - uv.y);
            };
            addElement("LayerElementUV", set, formatted("UV{}", set), "UV", perVertex(meshes, flipped), "UVIndex");
        }
    }

    void addGeometry(std::span<const Mesh> meshes) {
        corners_.clear();
        layers_ = {{"LayerElementMaterial"}};
        std::vector<std::int32_t> slots;
        for (int first = 0, slot = 0; const Mesh& mesh : meshes) {
            for (const std::uint32_t index : mesh.indices) {
                corners_.push_back(first + static_cast<std::int32_t>(index));
            }
            slots.resize(corners_.size() / 3, slot++);
            first += mesh.vertexCount();
        }
        std::vector<std::int32_t> polygons = corners_;
        for (std::size_t last = 2; last < polygons.size(); last += 3) {
            polygons[last] = ~polygons[last];
        }
        out_.add("GeometryVersion", {124});
        out_.add("Vertices", {perVertex(meshes, [](const Mesh& mesh, std::size_t i) { return mesh.positions[i]; })});
        out_.add("PolygonVertexIndex", {polygons});
        addAttributes(meshes);
        out_.add("LayerElementMaterial", {0}, [&] {
            out_.add("Version", {101});
            out_.add("Name", {""s});
            out_.add("MappingInformationType", {"ByPolygon"s});
            out_.add("ReferenceInformationType", {"IndexToDirect"s});
            out_.add("Materials", {slots});
        });
        for (int layer = 0; layer < std::ssize(layers_); ++layer) {
            out_.add("Layer", {layer}, [&] {
                out_.add("Version", {100});
                for (const std::string& kind : layers_[layer]) {
                    out_.add("LayerElement", {}, [&] {
                        out_.add("Type", {kind});
                        out_.add("TypedIndex", {layer});
                    });
                }
            });
        }
    }

    void addModel(const std::string& name, std::span<const Mesh> meshes) {
        const std::int64_t geometry = addObject("Geometry", name, "Mesh", [&] { addGeometry(meshes); });
        const std::int64_t model = addObject("Model", name, "Mesh", [&] {
            out_.add("Version", {232});
            addProperties(
                {{"DefaultAttributeIndex"s, "int"s, "Integer"s, ""s, 0}, {"InheritType"s, "enum"s, ""s, ""s, 1}});
        });
        connections_.push_back({"OO"s, model, rootId});
        connections_.push_back({"OO"s, geometry, model});
        for (const Mesh& mesh : meshes) {
            connections_.push_back({"OO"s, materialIds_[mesh.material], model});
        }
    }

    const Rig& rig_;
    fbx::RecordWriter out_;
    std::int64_t lastId_ = 1'000'000;
    std::vector<std::int64_t> textureIds_;
    std::vector<std::int64_t> materialIds_;
    std::vector<Fields> connections_;
    // These two are of the geometry that is being written.
    std::vector<std::int32_t> corners_;
    std::vector<std::vector<std::string>> layers_; ///< The kinds of element that each layer has.
};

} // namespace

QByteArray encodeFbx(const Rig& rig, bool asOneMesh) {
    return SceneWriter(rig, asOneMesh).bytes();
}

bool startsLikeOurFbx(const QByteArray& start) {
    return start.startsWith("Kaydara FBX Binary") && start.contains("CreatorS\7\0\0\0Rigkiln"s);
}

} // namespace rigkiln
