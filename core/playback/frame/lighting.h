#pragma once

#include "core/base/box.h"
#include "core/playback/frame/sky.h"

namespace rigkiln {

/// One of the sun's depth maps.
struct ShadowCascade {
    glm::mat4 toShadow{1}; ///< The matrix from the world to the map's clip space.
    float texel = 0;       ///< The width of a texel, in world units.
};

/// The lights of a frame. Colours are linear.
struct Lighting {
    static constexpr int shadowSize = 2048; ///< Texels across each of the sun's depth maps.
    static constexpr int maxCascades = 3;

    glm::vec3 toSun{0, 1, 0};
    glm::vec3 sun{0}; ///< What a white surface that faces the sun sends back.
    std::shared_ptr<const Sky> sky;
    float skyStrength = 1;
    glm::vec2 skyTurn{1, 0};             ///< The cosine and sine of the sky's turn about Y.
    float occlusionRadius = 0;           ///< How far a surface keeps the sky's light from another, in world units.
    std::vector<ShadowCascade> cascades; ///< The sharpest is first. There are none without shadows.
};

/// The lights of `look`, without shadows. `size` is the longest side of one character.
[[nodiscard]] Lighting makeLighting(const Look& look, std::shared_ptr<const Sky> sky, float size);

} // namespace rigkiln
