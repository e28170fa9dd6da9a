#pragma once

#include "core/playback/frame/tiers.h"

// The uniform blocks of shaders/frame.glsl and shaders/material.glsl, laid out as std140.
namespace rigkiln::gpu {

struct FrameUniforms {
    glm::mat4 toClip;
    glm::mat4 toShadow;
    glm::mat4 toRay;
    glm::mat4 viewToClip;    ///< toClip without the device's correction.
    glm::mat4 earlierToClip; ///< The camera's matrix a frame earlier, also uncorrected.
    glm::mat4 facing;
    std::array<glm::vec4, 8> skinProfiles; ///< Each profile's RGB distances, then its transmission.
    glm::vec3 eye;
    float shadowTexel;
    glm::vec3 toSun;
    float groundRadius;
    glm::vec3 groundCentre;
    float groundCell;
    glm::vec4 sun;
    glm::vec4 sky;
    glm::vec4 earth;
    glm::vec4 fill;
    glm::vec4 groundColour;
    glm::vec4 lineColour;
    glm::vec4 backdrop;

    glm::vec2 size;       ///< The size of the view's target, in pixels.
    std::int32_t earlier; ///< The layer of a crowd's states that motion is measured from.
    float motionGain;
    float focalLength;
    std::int32_t scattering;
};

/// Returns the uniforms for one view of a frame. `correction` is the device's clipCorrection.
[[nodiscard]] FrameUniforms frameUniforms(const Frame& frame, ViewKind viewKind, const glm::mat4& correction);

struct MaterialUniforms {
    glm::vec4 baseColour;
    glm::vec3 emissive;
    float alphaCutoff;
    glm::ivec4 hasTexture; ///< For each of textureSlots, 0 if there is none, or else its UV set from 1.
    float metallic;
    float roughness;
    float normalScale;
    std::int32_t skinProfile; ///< The skin profile's index; -1 if the material is not skin.
    std::int32_t mesh;
    std::int32_t firstVertex; ///< The mesh's first vertex in a crowd, for the compute rasteriser.
};

/// A material's textures in the order of their bindings.
[[nodiscard]] inline std::array<int, 4> textureSlots(const Material& material) {
    return {material.baseColourTexture, material.metallicRoughnessTexture, material.normalTexture,
            material.emissiveTexture};
}

[[nodiscard]] MaterialUniforms materialUniforms(const Frame& frame, int mesh);

} // namespace rigkiln::gpu
