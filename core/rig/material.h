#pragma once

#include <QByteArray>
#include <glm/glm.hpp>

#include <string>

namespace rigkiln {

enum class Wrap { Repeat, Clamp, Mirror };

/// An image as its file stored it, with the way to sample it. Renderers decode it (see mip_chain.h).
struct Texture {
    std::string name;
    QByteArray encoded;
    bool srgb = true; ///< Colour, as against data.
    bool nearest = false;
    Wrap wrapU = Wrap::Repeat;
    Wrap wrapV = Wrap::Repeat;
};

/// glTF's metallic-roughness model. Colours are linear; a texture index is -1 where there is none.
struct Material {
    std::string name;
    glm::vec4 baseColour{0.8f, 0.8f, 0.8f, 1};
    glm::vec3 emissive{0}; ///< Light given off.
    float metallic = 0;
    float roughness = 0.6f;
    float normalScale = 1;
    float alphaCutoff = 0; ///< Texels with less alpha are cut away; 0 is opaque.
    bool doubleSided = false;

    int baseColourTexture = -1;
    int metallicRoughnessTexture = -1; ///< Roughness in green, metalness in blue.
    int normalTexture = -1;
    int emissiveTexture = -1;

    bool operator==(const Material&) const = default;
};

} // namespace rigkiln
