#pragma once

#include "core/assets/rig/material.h"

#include <span>
#include <vector>

// Light that spreads under skin; docs/skin.md has the model.
namespace rigkiln::reference {

/// The share of the light that spreads further than `x` to one side, in lengths of its scattering distance.
[[nodiscard]] float spreadBeyond(float x);

/// The diffuse light on a curved surface, in place of max(cosine, 0). `k` is distance times curvature.
[[nodiscard]] float preIntegrated(float cosine, float k);

/// The light that falls on the skin seen at one pixel.
struct SkinTexel {
    glm::vec3 light{0};
    float depth = 0;            ///< The depth along the view direction, in world units.
    const Skin* skin = nullptr; ///< The pixel's skin, or null if it shows none.
};

/// Blurs the light across and then down. `focalLength` is the pixels that one unit spans at a depth of one.
void scatter(std::vector<SkinTexel>& texels, glm::ivec2 size, float focalLength);

} // namespace rigkiln::reference
