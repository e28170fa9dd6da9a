#pragma once

#include "core/playback/frame/tiers.h"

// The uniform blocks of shaders/frame.glsl and shaders/material.glsl, laid out as std140.
namespace rigkiln::gpu {

struct FrameUniforms {
    glm::mat4 toClip;
    glm::mat4 toRay;
    glm::mat4 viewToClip;    ///< toClip without the device's correction.
    glm::mat4 earlierToClip; ///< The camera's matrix a frame earlier, also uncorrected.
    glm::mat4 facing;
    std::array<glm::mat4, Lighting::maxCascades> toShadow;
    glm::vec4 shadowTexels;
    glm::vec4 viewer; ///< The eye and 1, or the direction to the sun and 0.
    std::array<glm::vec4, 9> skyDiffuse;
    glm::vec3 eye;
    float exposure; ///< A factor, not stops.
    glm::vec3 toSun;
    float groundRadius;
    glm::vec3 groundCentre;
    float groundCell;
    glm::vec3 sun;
    float skyStrength;
    glm::vec3 floorColour; ///< Linear.
    float roughestLevel;
    glm::vec3 backgroundColour; ///< For display.
    float fogDistance;
    glm::vec2 skyTurn;
    glm::vec2 depthRange;
    glm::vec2 size; ///< The size of the view's target, in pixels.
    float occlusion;
    float occlusionRadius;
    float motionGain;
    float focalLength;
    std::int32_t earlier; ///< The layer of a crowd's states that motion is measured from.
    std::int32_t enlargement;
    std::int32_t cascadeCount;
    std::int32_t blends;
    Scattering scattering;
    ToneMapping toneMapping;
    Background background;
    Floor floorKind;
};

/// Returns the uniforms for one view of a frame. `correction` is the device's clipCorrection.
[[nodiscard]] FrameUniforms frameUniforms(const Frame& frame, ViewKind viewKind, const glm::mat4& correction);

/// The slots that shaders/material.glsl binds a mesh's maps to, and each one's texture or -1.
inline constexpr std::array mapSlots{2, 3, 4, 5, 20, 21};
using MeshMaps = std::array<int, mapSlots.size()>;
[[nodiscard]] inline MeshMaps mapsOf(const Material& material, MeshTint tint) {
    return {material.baseColourTexture, material.metallicRoughnessTexture, material.normalTexture,
            material.emissiveTexture,   material.occlusionTexture,         tint.mask};
}

struct MaterialUniforms {
    glm::vec4 baseColour;
    glm::vec3 emissive;
    float alphaCutoff;
    glm::vec4 skin;  ///< How far each channel spreads, then the transmission, which is -1 if it is not skin.
    MeshMaps uvSets; ///< For each map, 0 if there is none, or else its UV set from 1; 3 is an impostor's.
    float metallic;
    float roughness;
    float normalScale;
    float occlusionStrength;
    float tintWeight;
    std::int32_t isBlended;
    std::int32_t mesh;
    std::int32_t firstVertex; ///< The mesh's first vertex in a crowd, for the compute rasteriser.
    std::int32_t isImpostor;
    std::int32_t padding;

    bool operator==(const MaterialUniforms&) const = default;
};

[[nodiscard]] MaterialUniforms materialUniforms(const Frame& frame, int mesh);

} // namespace rigkiln::gpu
