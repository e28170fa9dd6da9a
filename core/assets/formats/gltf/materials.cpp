#include "core/assets/formats/gltf/materials.h"

#include "core/assets/formats/gltf/constants.h"

#include <cmath>

namespace rigkiln::gltf {
namespace {

Wrap wrapOf(const Json& mode) {
    switch (mode.integerOr(Repeat)) {
    case ClampToEdge:
        return Wrap::Clamp;
    case MirroredRepeat:
        return Wrap::Mirror;
    default:
        return Wrap::Repeat;
    }
}

UvMapping mappingOf(const Json& use) {
    UvMapping mapping{.set = static_cast<int>(use["texCoord"].integerOr(0))};
    const Json transform = use["extensions"]["KHR_texture_transform"];
    if (transform.present()) {
        const auto offset = transform["offset"].present() ? transform["offset"].numbers(2) : std::vector{0.0f, 0.0f};
        const auto scale = transform["scale"].present() ? transform["scale"].numbers(2) : std::vector{1.0f, 1.0f};
        const float c = std::cos(transform["rotation"].numberOr(0));
        const float s = std::sin(transform["rotation"].numberOr(0));
        mapping.set = static_cast<int>(transform["texCoord"].integerOr(mapping.set));
        mapping.transform = {
            {c * scale[0], -s * scale[0], 0}, {s * scale[1], c * scale[1], 0}, {offset[0], offset[1], 1}};
    }
    return mapping;
}

class MaterialReader {
public:
    MaterialReader(Document& document, Rig& rig) : document_(document), rig_(rig) {}

    MaterialUvs add(const Json& description) {
        Material& material = rig_.materials.emplace_back();
        uvs_ = {};
        material.isUnlit = description["extensions"]["KHR_materials_unlit"].present();
        material.name = description["name"].textOr(formatted("material {}", rig_.materials.size() - 1));
        const Json surface = description["pbrMetallicRoughness"];
        const Json glossy = description["extensions"]["KHR_materials_pbrSpecularGlossiness"];
        if (glossy.present() && !surface["baseColorTexture"].present()) {
            material.baseColour = glossy["diffuseFactor"].vec4Or(glm::vec4(1));
            material.baseColourTexture = textureFor(glossy["diffuseTexture"], true);
            if (!glossy["specularGlossinessTexture"]
                     .present()) { // With a texture, the factor is only its greatest value.
                material.roughness = 1 - glm::clamp(glossy["glossinessFactor"].numberOr(1), 0.0f, 1.0f);
            }
        } else {
            material.baseColour = surface["baseColorFactor"].vec4Or(glm::vec4(1));
            material.baseColourTexture = textureFor(surface["baseColorTexture"], true);
            // Toon avatars are unlit, and leave metalness at glTF's default of 1 without meaning it.
            if (!material.isUnlit) {
                material.metallic = glm::clamp(surface["metallicFactor"].numberOr(1), 0.0f, 1.0f);
            }
            material.roughness = glm::clamp(surface["roughnessFactor"].numberOr(1), 0.0f, 1.0f);
            material.metallicRoughnessTexture = textureFor(surface["metallicRoughnessTexture"], false);
        }
        material.normalTexture = textureFor(description["normalTexture"], false);
        material.normalScale = description["normalTexture"]["scale"].numberOr(1);
        material.emissiveTexture = textureFor(description["emissiveTexture"], true, &material.emissiveOnSecondUvs);
        if (material.emissiveTexture >= 0 || !description["emissiveTexture"].present()) {
            material.emissive =
                description["emissiveFactor"].vec3Or(glm::vec3(0)) *
                description["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"].numberOr(1);
        }
        material.occlusionTexture = textureFor(description["occlusionTexture"], false, &material.occlusionOnSecondUvs);
        material.occlusionStrength = glm::clamp(description["occlusionTexture"]["strength"].numberOr(1), 0.0f, 1.0f);
        material.doubleSided = description["doubleSided"].flagOr(false);
        readAlphaMode(description, material);
        return uvs_;
    }

private:
    void readAlphaMode(const Json& description, Material& material) {
        const std::string mode = description["alphaMode"].textOr("OPAQUE");
        if (mode == "MASK") {
            material.alphaCutoff = description["alphaCutoff"].numberOr(0.5f);
        } else if (mode == "BLEND") {
            // Half of the material's own alpha, so that an evenly translucent part does not vanish, though a clear one
            // does.
            material.alphaCutoff = std::max(0.5f * material.baseColour.a, 0.02f);
            material.isBlended = true;
        }
    }

    /// `isOnSecond` is given for a texture that may take the second UV set.
    int textureFor(const Json& use, bool srgb, bool* isOnSecond = nullptr) {
        if (!use.present()) {
            return -1;
        }
        const UvMapping mapping = mappingOf(use);
        if (uvs_.first.value_or(mapping) == mapping) {
            uvs_.first = mapping;
        } else if (isOnSecond != nullptr && uvs_.second.value_or(mapping) == mapping) {
            uvs_.second = mapping;
            *isOnSecond = true;
        } else {
            rig_.note("texture-left-out",
                      formatted("{} has other UVs than the material's first texture, and is left out", use.place()));
            return -1;
        }
        const int index = use["index"].index(document_.list("textures").size());
        const auto [entry, isNew] = known_.try_emplace({index, srgb}, -1);
        if (isNew) {
            entry->second = addTexture(document_.list("textures")[index], srgb);
        }
        return entry->second;
    }

    int addTexture(const Json& description, bool srgb) {
        const Json webp = description["extensions"]["EXT_texture_webp"]["source"];
        const Json source = description["source"].present() ? description["source"] : webp;
        if (!source.present()) {
            rig_.note("missing-texture", formatted("{} has no PNG, JPEG or WebP image", description.place()));
            return -1;
        }
        const Json& image = document_.follow("images", source);
        const std::string uri = image["uri"].textOr("");
        const bool inFile = !uri.empty() && !uri.starts_with("data:");
        Texture texture{.name = inFile ? QByteArray::fromPercentEncoding(QByteArray::fromStdString(uri)).toStdString()
                                       : image["name"].textOr(image.place()),
                        .srgb = srgb};
        if (const auto known = imageBytes_.find(image.place()); known != imageBytes_.end()) {
            texture.encoded = known->second;
        } else if (image["bufferView"].present()) {
            texture.encoded = document_.view(image["bufferView"]).toByteArray();
        } else if (auto bytes = document_.fetch(uri)) {
            texture.encoded = std::move(*bytes);
        } else {
            rig_.note("missing-texture", formatted("texture \"{}\": {}", texture.name, bytes.error().message));
            return -1;
        }
        imageBytes_[image.place()] = texture.encoded;
        if (description["sampler"].present()) {
            const Json& sampler = document_.follow("samplers", description["sampler"]);
            texture.nearest = sampler["magFilter"].integerOr(Linear) == Nearest;
            texture.wrapU = wrapOf(sampler["wrapS"]);
            texture.wrapV = wrapOf(sampler["wrapT"]);
        }
        rig_.textures.push_back(std::move(texture));
        return static_cast<int>(rig_.textures.size()) - 1;
    }

    Document& document_;
    Rig& rig_;
    std::map<std::pair<int, bool>, int> known_;
    std::map<std::string, QByteArray> imageBytes_; ///< Textures of one image share its bytes.
    MaterialUvs uvs_;                              ///< The mappings of the material being read.
};

} // namespace

std::vector<MaterialUvs> readMaterials(Document& document, Rig& rig) {
    MaterialReader reader(document, rig);
    std::vector<MaterialUvs> mappings;
    for (const Json& description : document.list("materials")) {
        mappings.push_back(reader.add(description));
    }
    return mappings;
}

} // namespace rigkiln::gltf
