#pragma once

#include "core/scene/frame.h"

// The uniform blocks of shaders/frame.glsl and shaders/material.glsl, laid out as std140.
namespace rigkiln::gpu {

struct FrameUniforms {
    glm::mat4 toClip;
    glm::mat4 toShadow;
    glm::mat4 toRay;
    std::array<glm::mat4, 2> motionToClip; ///< Now and a frame earlier, without the device's correction.
    std::array<glm::vec4, Skin::profileCount> skinProfiles; ///< Distances, then transmission.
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

    glm::vec3 crowdOrigin;
    float crowdSpacing;
    float crowdPhase;
    float crowdPhaseSpread;
    std::uint32_t crowdSeed;
    std::int32_t crowdColumns;
    std::int32_t vatFrames;
    std::int32_t vatFramesPerLayer;
    glm::vec2 size;
    std::int32_t vatRowsPerFrame;
    float previousCrowdPhase;
    float motionGain;
    float focalLength;
    std::int32_t scattering;
};

/// For a pass that draws with `toClip`, which is in the device's clip space.
[[nodiscard]] FrameUniforms frameUniforms(const Frame& frame, const glm::mat4& toClip, int vatFramesPerLayer);

struct MaterialUniforms {
    glm::vec4 baseColour;
    glm::vec3 emissive;
    float alphaCutoff;
    glm::ivec4 hasTexture; ///< In the order of textureSlots.
    float metallic;
    float roughness;
    float normalScale;
    std::int32_t skinProfile; ///< -1 for a material that is not skin.
    std::int32_t mesh;
};

/// A material's textures in the order of their bindings.
[[nodiscard]] inline std::array<int, 4> textureSlots(const Material& material) {
    return {material.baseColourTexture, material.metallicRoughnessTexture, material.normalTexture,
            material.emissiveTexture};
}

[[nodiscard]] MaterialUniforms materialUniforms(const Frame& frame, int mesh);

} // namespace rigkiln::gpu
