#pragma once

#include "core/assets/image/panorama.h"
#include "core/playback/frame/look.h"

#include <array>
#include <memory>

namespace rigkiln {

/// The light from all around, ready to be looked up. It is turned so that its sun is in the plane of +Z and +Y. A sky
/// of 1 everywhere makes a white surface send back 1.
struct Sky {
    /// The sky without its sun, at each size down to one texel. The level that is `roughestWidth` wide is blurred as a
    /// surface of roughness 1 reflects it, and one that is n levels before it as roughness (1 - n / 6)^2 does.
    std::vector<Panorama> levels;
    static constexpr int roughestWidth = 16;
    /// What a white surface of normal (x, y, z) sends back: the factors of 1, x, y, z, xy, yz, zx, xx - zz and
    /// 3yy - 1.
    std::array<glm::vec3, 9> diffuse{};

    glm::vec3 sun{0};       ///< What a white surface that faces the sun sends back of it.
    float sunElevation = 0; ///< In degrees.

    [[nodiscard]] int roughestLevel() const;
};

/// Makes a sky of a panorama whose width is a power of two, from 256. Its brightest spot becomes a sun, which casts
/// shadows.
[[nodiscard]] std::shared_ptr<const Sky> makeSky(Panorama panorama);
/// Makes a sky of a panorama that has no sun in it, and that sun.
[[nodiscard]] std::shared_ptr<const Sky> makeSky(Panorama panorama, glm::vec3 sun, float sunElevation);

/// Each built-in sky is made once.
[[nodiscard]] std::shared_ptr<const Sky> builtInSky(BuiltInSky which);

/// The sky of a look: its file, or else its built-in one.
[[nodiscard]] Result<std::shared_ptr<const Sky>> loadSky(const Look& look);

} // namespace rigkiln
