#include "core/assets/formats/assimp/reader.h"

#include "core/assets/formats/assimp/parts.h"
#include "core/assets/formats/finish.h"
#include "core/assets/formats/weld.h"
#include "core/base/reject.h"

#include <assimp/DefaultIOSystem.h>
#include <assimp/Importer.hpp>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <QFile>
#include <QRegularExpression>
#include <QtEndian>

#include <map>
#include <set>

namespace rigkiln {
namespace {

using NodeByName = std::map<std::string, int>;

glm::mat4 toMatrix(const aiMatrix4x4& rowMajor) {
    return {{rowMajor.a1, rowMajor.b1, rowMajor.c1, rowMajor.d1},
            {rowMajor.a2, rowMajor.b2, rowMajor.c2, rowMajor.d2},
            {rowMajor.a3, rowMajor.b3, rowMajor.c3, rowMajor.d3},
            {rowMajor.a4, rowMajor.b4, rowMajor.c4, rowMajor.d4}};
}

std::vector<glm::vec3> toVectors(const aiVector3D* values, unsigned count) {
    std::vector<glm::vec3> vectors;
    for (const aiVector3D& value : std::span(values, values == nullptr ? 0 : count)) {
        vectors.emplace_back(value.x, value.y, value.z);
    }
    return vectors;
}

/// Adds the nodes, parents first, and returns them in that order.
std::vector<const aiNode*> readNodes(const aiScene& scene, Rig& rig) {
    std::vector<const aiNode*> sources;
    std::vector<std::pair<const aiNode*, int>> waiting{{scene.mRootNode, -1}};
    while (!waiting.empty()) {
        const auto [source, parent] = waiting.back();
        waiting.pop_back();
        const glm::mat4 matrix = toMatrix(source->mTransformation);
        for (unsigned i = source->mNumChildren; i > 0; --i) {
            waiting.emplace_back(source->mChildren[i - 1], static_cast<int>(rig.nodes.size()));
        }
        rig.nodes.push_back({source->mName.C_Str(), parent, decompose(matrix), matrix});
        sources.push_back(source);
    }
    return sources;
}

void readSkin(const aiMesh& source, const NodeByName& nodes, Mesh& mesh) {
    std::vector<std::vector<Influence>> influences(source.mNumVertices);
    for (const aiBone* bone : std::span(source.mBones, source.mNumBones)) {
        const auto node = nodes.find(bone->mName.C_Str());
        if (node == nodes.end()) {
            reject(R"(mesh "{}" is bound to joint "{}", which the file lacks)", mesh.name, bone->mName.C_Str());
        }
        for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights)) {
            if (weight.mWeight != 0 && weight.mVertexId < influences.size()) {
                influences[weight.mVertexId].push_back(
                    {static_cast<std::uint32_t>(mesh.joints.size()), weight.mWeight});
            }
        }
        mesh.joints.push_back({node->second, toMatrix(bone->mOffsetMatrix)});
    }
    for (const std::vector<Influence>& own : influences) {
        mesh.influences.items.insert(mesh.influences.items.end(), own.begin(), own.end());
        mesh.influences.endVertex();
    }
}

/// Assimp gives targets as whole shapes, with a default weight that is not the file's.
void readMorphs(const aiMesh& source, Mesh& mesh) {
    const auto deltaAt = [](const std::vector<glm::vec3>& shape, const std::vector<glm::vec3>& base,
                            std::size_t vertex) {
        return shape.size() == base.size() && vertex < base.size() ? shape[vertex] - base[vertex] : glm::vec3(0);
    };
    std::vector<std::vector<VertexDelta>> targets;
    for (const aiAnimMesh* target : std::span(source.mAnimMeshes, source.mNumAnimMeshes)) {
        mesh.morphTargets.push_back({.name = target->mName.C_Str()});
        const std::vector<glm::vec3> positions = toVectors(target->mVertices, target->mNumVertices);
        const std::vector<glm::vec3> normals = toVectors(target->mNormals, target->mNumVertices);
        std::vector<VertexDelta>& deltas = targets.emplace_back();
        for (std::uint32_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
            if (const VertexDelta delta{vertex, deltaAt(positions, mesh.positions, vertex),
                                        deltaAt(normals, mesh.normals, vertex)};
                delta.moves()) {
                deltas.push_back(delta);
            }
        }
    }
    setMorphDeltas(mesh, targets);
}

Mesh readGeometry(const aiMesh& source) {
    Mesh mesh;
    mesh.material = static_cast<int>(source.mMaterialIndex);
    mesh.positions = toVectors(source.mVertices, source.mNumVertices);
    mesh.normals = toVectors(source.mNormals, source.mNumVertices);
    for (unsigned set = 0; set < maxUvSets && source.HasTextureCoords(set); ++set) {
        std::vector<glm::vec2>& uvs = set == 0 ? mesh.uvs : mesh.furtherUvs.emplace_back();
        for (const glm::vec3& uv : toVectors(source.mTextureCoords[set], source.mNumVertices)) {
            uvs.emplace_back(uv.x, 1 - uv.y);
        }
    }
    std::vector<glm::vec4> colours;
    for (const aiColor4D& colour : std::span(source.mColors[0], source.HasVertexColors(0) ? source.mNumVertices : 0)) {
        colours.emplace_back(colour.r, colour.g, colour.b, colour.a);
    }
    setColours(mesh, colours);
    for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
        if (face.mNumIndices == 3) {
            mesh.indices.insert(mesh.indices.end(), face.mIndices, face.mIndices + 3);
        }
    }
    return mesh;
}

void readMeshes(const aiScene& scene, std::span<const aiNode* const> sources, Rig& rig) {
    NodeByName nodes;
    for (int i = 0; i < std::ssize(rig.nodes); ++i) {
        nodes.emplace(rig.nodes[i].name, i);
    }
    for (int node = 0; node < std::ssize(sources); ++node) {
        for (unsigned i = 0; i < sources[node]->mNumMeshes; ++i) {
            const aiMesh& source = *scene.mMeshes[sources[node]->mMeshes[i]];
            Mesh mesh = readGeometry(source);
            mesh.node = node;
            mesh.name = rig.nodes[node].name + (sources[node]->mNumMeshes > 1 ? formatted(".{}", i) : "");
            if (mesh.indices.size() != std::size_t{3} * source.mNumFaces) {
                rig.note("not-triangles", formatted("mesh \"{}\" has points or lines, which are left out", mesh.name));
            }
            if (mesh.indices.empty()) {
                continue;
            }
            if (source.HasBones()) {
                readSkin(source, nodes, mesh);
            }
            readMorphs(source, mesh);
            rig.meshes.push_back(std::move(mesh));
            checkVertexCount(rig.vertexCount());
        }
    }
}

/// Assimp undoes a file's up axis and unit in the root node.
void readOrientation(const aiScene& scene, Rig& rig) {
    const Transform& root = rig.nodes[0].rest;
    const glm::vec3 up = glm::conjugate(root.rotation) * glm::vec3(0, 1, 0);
    for (const UpAxis axis : {UpAxis::X, UpAxis::Z}) {
        rig.fileUp = up[static_cast<int>(axis)] > 0.999f ? axis : rig.fileUp;
    }
    if (root.scale.x > 0 && scene.mRootNode->mNumMeshes == 0) {
        rig.fileUnit = root.scale.x;
    }
}

/// Assimp passes over a missing material library in silence.
void noteMissingLibrary(const Path& file, Rig& rig) {
    QFile obj(file);
    const QString head =
        extensionOf(file) == ".obj" && obj.open(QIODevice::ReadOnly) ? obj.read(1 << 16) : QByteArray();
    const std::string library = QRegularExpression(R"((?m)^mtllib\s+(.*\S))").match(head).captured(1).toStdString();
    if (!library.empty() && !isFile(file.parent_path() / toPath(library)) &&
        !isFile(Path(file).replace_extension(".mtl"))) {
        rig.note("missing-materials", formatted("the material library \"{}\" is missing", library));
    }
}

/// Gives Assimp an OBJ without the blanks at the starts of its lines, which it takes for damage. It also notes which
/// files Assimp opens, such as an OBJ's material library.
class UnindentingFiles : public Assimp::IOSystem {
public:
    bool Exists(const char* name) const override { return files_.Exists(name); }
    [[nodiscard]] char getOsSeparator() const override { return files_.getOsSeparator(); }
    void Close(Assimp::IOStream* stream) override { files_.Close(stream); }
    Assimp::IOStream* Open(const char* name, const char* mode) override {
        if (extensionOf(toPath(std::string_view(name))) != ".obj") {
            Assimp::IOStream* stream = files_.Open(name, mode);
            if (stream != nullptr) {
                opened_.insert(toText(absolutePath(toPath(std::string_view(name)))));
            }
            return stream;
        }
        if (text_.isEmpty()) {
            bool isIndent = true;
            for (const char c : orReject(readFile(toPath(std::string_view(name))))) {
                const bool isDropped = isIndent && (c == ' ' || c == '\t');
                isIndent = isDropped || c == '\n' || c == '\r';
                if (!isDropped) {
                    text_ += c;
                }
            }
        }
        return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(text_.constData()), text_.size());
    }

    [[nodiscard]] const std::set<std::string>& opened() const { return opened_; }

private:
    Assimp::DefaultIOSystem files_;
    std::set<std::string> opened_;
    QByteArray text_;
};

/// Assimp reads one frame of Unreal's vertex animation, whose file starts with the number of frames.
void refuseUnrealFrames(const Path& file) {
    const QString name = toQString(file.parent_path() / file.stem()).remove(QRegularExpression("_[ad]$")) + "_a.3d";
    if (QFile frames(name); (extensionOf(file) == ".3d" || extensionOf(file) == ".uc") &&
                            frames.open(QIODevice::ReadOnly) &&
                            qFromLittleEndian<quint16>(frames.read(2).leftJustified(2, '\0').constData()) > 1) {
        reject("the frames of an animated Unreal .3d are not read; convert it to MD3 or glTF");
    }
}

} // namespace

Rig readWithAssimp(const Path& file) {
    Assimp::Importer importer;
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    refuseUnrealFrames(file);
    auto* files = new UnindentingFiles;
    importer.SetIOHandler(files); // The importer owns it.
    importer.SetPropertyFloat(AI_CONFIG_PP_GSN_MAX_SMOOTHING_ANGLE,
                              60); // The angle is in degrees, for files with no normals.
    // Assimp's own welding ignores skin weights, so weldVertices does that.
    const unsigned steps =
        aiProcess_Triangulate | aiProcess_GlobalScale | aiProcess_GenSmoothNormals | aiProcess_ValidateDataStructure;
    const aiScene* scene = importer.ReadFile(toText(file), steps);
    if (scene == nullptr || scene->mRootNode == nullptr) {
        const std::string extension = extensionOf(file);
        if (!importer.IsExtensionSupported(extension)) {
            reject("this is not a kind of file that Rigkiln reads; export glTF, GLB or FBX");
        }
        reject("it is damaged, or not a {} file: {}", extension,
               QString::fromUtf8(importer.GetErrorString())
                   .replace("std::bad_alloc", "a count in it is too large")
                   .simplified()
                   .left(200)
                   .toStdString());
    }
    Rig rig;
    rig.files.assign_range(files->opened());
    readAssimpMaterials(*scene, file.parent_path(), rig);
    readMeshes(*scene, readNodes(*scene, rig), rig);
    for (Mesh& mesh : rig.meshes) {
        weldVertices(mesh);
    }
    readAssimpClips(*scene, rig);
    readOrientation(*scene, rig);
    noteMissingLibrary(file, rig);
    if (!rig.clips.empty()) {
        rig.note("approximate-import",
                 "this format's animation is read by Assimp, and has not been checked against another reader");
    }
    return rig;
}

} // namespace rigkiln
