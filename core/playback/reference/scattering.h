#pragma once

#include "core/assets/rig/material.h"

#include <array>
#include <span>
#include <vector>

// Light that spreads under skin; docs/skin.md has the model.
namespace rigkiln::reference {

/// The blur's taps, from the centre outwards, in lengths of the widest channel's distance.
inline constexpr std::array tapOffsets{0.0f, 0.4f, 1.1f, 2.1f, 3.5f, 5.6f, 9.0f};

/// Each tap's weight, for a channel whose distance is `fraction` of the widest.
[[nodiscard]] std::array<float, tapOffsets.size()> tapWeights(float fraction);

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
