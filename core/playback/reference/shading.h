#pragma once

#include "core/playback/reference/surface.h"

// The lighting model of docs/rendering.md. Colours are linear.
namespace rigkiln::reference {

/// How much of the sun reaches a point, 0 to 1. `depths` is the sun's depth map.
[[nodiscard]] float sunlight(const Lighting& lighting, std::span<const float> depths, glm::vec3 position,
                             glm::vec3 normal);

/// The sunlight that a surface spreads, before its colour and before any blur. `sun` is the fraction of the
/// sunlight that reaches it.
[[nodiscard]] glm::vec3 diffuseSun(const SurfacePoint& point, const Lighting& lighting, float sun,
                                   Scattering scattering);

/// The light that a surface sends to the eye. `diffuse` is from diffuseSun.
[[nodiscard]] glm::vec3 shade(const SurfacePoint& point, const Lighting& lighting, glm::vec3 eye, float sun,
                              glm::vec3 diffuse);

/// The fraction of the sunlight, 0 to 1, that reaches the ground at a pixel; 1 on the backdrop.
[[nodiscard]] float groundSunlight(const Frame& frame, std::span<const float> shadowDepths, glm::ivec2 pixel);

/// The ground or the backdrop at a pixel.
[[nodiscard]] glm::vec3 shadeGround(const Frame& frame, std::span<const float> shadowDepths, glm::ivec2 pixel);

/// Turns linear light into stored values from 0 to 1, by Khronos PBR Neutral tone mapping and then sRGB.
[[nodiscard]] glm::vec3 toDisplay(glm::vec3 light);

} // namespace rigkiln::reference
