#pragma once

#include "core/playback/reference/surface.h"

// The lighting model of docs/rendering.md. Colours are linear.
namespace rigkiln::reference {

/// The depths of each of the sun's cascades.
using ShadowMaps = std::array<std::span<const float>, Lighting::maxCascades>;

/// How much of the sun reaches a point, 0 to 1. `normal` is zero for the ground, which casts no shadow on itself.
[[nodiscard]] float sunlight(const Lighting& lighting, const ShadowMaps& maps, glm::vec3 position, glm::vec3 normal);

/// What a white surface sends back of the sky's light.
[[nodiscard]] glm::vec3 diffuseSky(const Lighting& lighting, glm::vec3 normal);
/// The sky in a direction of length 1, blurred as a surface of this roughness reflects it.
[[nodiscard]] glm::vec3 skyTowards(const Lighting& lighting, glm::vec3 direction, float roughness);

/// The sunlight that a surface spreads, before its colour and before any blur. `sun` is the fraction of the
/// sunlight that reaches it.
[[nodiscard]] glm::vec3 diffuseSun(const SurfacePoint& point, const Lighting& lighting, float sun,
                                   Scattering scattering);

/// The light that a surface sends to the eye.
struct Radiance {
    glm::vec3 direct{0};  ///< The sun's, and the surface's own glow.
    glm::vec3 ambient{0}; ///< The sky's, which other surfaces may keep away.
};

/// `diffuse` is from diffuseSun.
[[nodiscard]] Radiance shade(const SurfacePoint& point, const Lighting& lighting, glm::vec3 eye, float sun,
                             glm::vec3 diffuse);

[[nodiscard]] inline float brightnessOf(glm::vec3 light) {
    return 0.2126f * light.r + 0.7152f * light.g + 0.0722f * light.b;
}

/// Turns linear light into stored values from 0 to 1, by the look's exposure and tone mapping, and then sRGB.
[[nodiscard]] glm::vec3 toDisplay(glm::vec3 light, const Look& look);

} // namespace rigkiln::reference
