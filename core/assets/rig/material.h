#pragma once

#include "core/base/names.h"

#include <glm/glm.hpp>

#include <QByteArray>

#include <array>
#include <optional>
#include <string>

namespace rigkiln {

enum class Wrap { Repeat, Clamp, Mirror };
inline constexpr Names<Wrap, 3> wraps{{"repeat", "clamp", "mirror"}};

/// An image as its file stored it, with the way to sample it. Renderers decode it (see mip_chain.h).
struct Texture {
    std::string name;
    QByteArray encoded;
    bool srgb = true; ///< Whether the image holds sRGB colour rather than data.
    bool nearest = false;
    Wrap wrapU = Wrap::Repeat;
    Wrap wrapV = Wrap::Repeat;

    [[nodiscard]] bool isPng() const { return encoded.startsWith("\x89PNG"); }
    [[nodiscard]] bool isJpeg() const { return encoded.startsWith("\xff\xd8"); }
};

/// How light spreads under a material that is skin.
struct Skin {
    float radius = 0.012f;                 ///< The scattering radius, in world units.
    glm::vec3 colour{0.85f, 0.35f, 0.22f}; ///< Each channel's fraction of the radius.
    float transmission = 0.5f;             ///< The fraction of light from behind that thin parts let through.

    /// How far each channel spreads; never quite zero.
    [[nodiscard]] glm::vec3 distances() const { return radius * glm::max(colour, 1e-3f); }
    [[nodiscard]] float widest() const { return glm::max(distances().r, glm::max(distances().g, distances().b)); }

    bool operator==(const Skin&) const = default;
};

/// glTF's metallic-roughness model. Colours are linear; a texture index is -1 where there is none.
struct Material {
    std::string name;
    glm::vec4 baseColour{0.8f, 0.8f, 0.8f, 1};
    glm::vec3 emissive{0}; ///< The light given off, which may exceed 1.
    float metallic = 0;
    float roughness = 0.6f;
    float normalScale = 1;
    float alphaCutoff = 0; ///< Texels with less alpha are cut away; 0 is opaque.
    /// The material is blended by its alpha. `alphaCutoff` then serves only where a pixel can show one surface alone.
    bool isBlended = false;
    float occlusionStrength = 1;
    bool doubleSided = false;
    /// Engines show the base colour with no light. Rigkiln itself lights it, so that its shape can be seen.
    bool isUnlit = false;

    int baseColourTexture = -1;
    int metallicRoughnessTexture = -1; ///< Roughness in green, metalness in blue.
    int normalTexture = -1;
    int emissiveTexture = -1;
    int occlusionTexture = -1; ///< Ambient occlusion in red.
    // These two textures may be mapped by a mesh's second UV set, as light maps are. The others take its first.
    bool emissiveOnSecondUvs = false;
    bool occlusionOnSecondUvs = false;

    std::optional<Skin> skin;

    bool operator==(const Material&) const = default;
};

/// The members of a material that are textures, with their keys in a bake's manifest.
inline constexpr std::array<std::pair<int Material::*, const char*>, 5> textureSlots{
    {{&Material::baseColourTexture, "baseColourMap"},
     {&Material::metallicRoughnessTexture, "metallicRoughnessMap"},
     {&Material::normalTexture, "normalMap"},
     {&Material::emissiveTexture, "emissiveMap"},
     {&Material::occlusionTexture, "occlusionMap"}}};

} // namespace rigkiln
