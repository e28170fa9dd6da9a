#include "core/assets/formats/assimp/parts.h"
#include "core/assets/formats/locate.h"
#include "core/assets/formats/phong_material.h"
#include "core/assets/rig/mip_chain.h"

#include <assimp/scene.h>

#include <map>

namespace rigkiln {
namespace {

QByteArray bytesOf(const aiTexture& embedded) {
    const auto* data = reinterpret_cast<const uchar*>(embedded.pcData);
    if (embedded.mHeight == 0) { // Then it is an image file of mWidth bytes.
        return {reinterpret_cast<const char*>(data), static_cast<qsizetype>(embedded.mWidth)};
    }
    return encodePng(
        QImage(data, static_cast<int>(embedded.mWidth), static_cast<int>(embedded.mHeight), QImage::Format_ARGB32));
}

class TextureReader {
public:
    TextureReader(const aiScene& scene, Path folder, Rig& rig) : scene_(scene), folder_(std::move(folder)), rig_(rig) {}

    /// Reads the first of `types` that `material` has.
    PhongMaterial::Map find(const aiMaterial& material, std::initializer_list<aiTextureType> types, bool srgb) {
        for (const aiTextureType type : types) {
            if (aiString name; material.GetTexture(type, 0, &name) == aiReturn_SUCCESS && name.length > 0) {
                const auto [entry, isNew] = known_.try_emplace({name.C_Str(), srgb}, -1);
                if (isNew) {
                    entry->second = add(name.C_Str(), srgb);
                }
                return {true, entry->second};
            }
        }
        return {};
    }

private:
    int add(const std::string& name, bool srgb) {
        Result<QByteArray> bytes = fail("the file is missing");
        if (const aiTexture* embedded = scene_.GetEmbeddedTexture(name.c_str())) {
            bytes = bytesOf(*embedded);
        } else if (const std::optional<Path> file = locateFile(folder_, name)) {
            bytes = readFile(*file);
        }
        return addTextureOrNote(rig_, {.name = name, .srgb = srgb}, std::move(bytes));
    }

    const aiScene& scene_;
    Path folder_;
    Rig& rig_;
    std::map<std::pair<std::string, bool>, int> known_;
};

} // namespace

void readAssimpMaterials(const aiScene& scene, const Path& folder, Rig& rig) {
    TextureReader textures(scene, folder, rig);
    for (const aiMaterial* source : std::span(scene.mMaterials, scene.mNumMaterials)) {
        for (const aiMaterialProperty* property : std::span(source->mProperties, source->mNumProperties)) {
            if (aiString name;
                property->mKey == aiString(_AI_MATKEY_TEXTURE_BASE) &&
                source->Get(_AI_MATKEY_TEXTURE_BASE, property->mSemantic, property->mIndex, name) == aiReturn_SUCCESS) {
                linkFile(rig, folder, name.C_Str());
            }
        }
        aiColor3D colour(0.8f);
        aiColor3D emission(0);
        float opacity = 1;
        source->Get(AI_MATKEY_COLOR_DIFFUSE, colour);
        source->Get(AI_MATKEY_COLOR_EMISSIVE, emission);
        source->Get(AI_MATKEY_OPACITY, opacity);
        addMaterial(rig,
                    {.name = source->GetName().C_Str(),
                     .colour = {colour.r, colour.g, colour.b},
                     .emission = {emission.r, emission.g, emission.b},
                     .opacity = opacity,
                     .colourMap = textures.find(*source, {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE}, true),
                     .normalMap = textures.find(*source, {aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA}, false),
                     .emissionMap = textures.find(*source, {aiTextureType_EMISSIVE}, true),
                     .opacityMap = textures.find(*source, {aiTextureType_OPACITY}, true)});
    }
    dropUnusedTextures(rig);
}

} // namespace rigkiln
