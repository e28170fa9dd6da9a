#pragma once

#include "core/base/files.h"

#include <glm/glm.hpp>

#include <vector>

namespace rigkiln {

/// Linear light from every direction, as an equirectangular picture: rows run from straight up to straight down, and
/// the middle column looks along +Z.
struct Panorama {
    glm::ivec2 size{0};
    std::vector<glm::vec3> texels;

    [[nodiscard]] static Panorama black(glm::ivec2 size) {
        return {size, std::vector<glm::vec3>(static_cast<std::size_t>(size.x) * size.y)};
    }
    [[nodiscard]] glm::vec3& at(int x, int y) { return texels[static_cast<std::size_t>(y) * size.x + x]; }
    [[nodiscard]] const glm::vec3& at(int x, int y) const { return texels[static_cast<std::size_t>(y) * size.x + x]; }
    /// The direction through a texel's centre.
    [[nodiscard]] glm::vec3 directionOf(int x, int y) const;
    /// The solid angle of each texel in a row, in steradians.
    [[nodiscard]] float solidAngle(int y) const;
    /// The panorama at half the size, with the same light in all.
    [[nodiscard]] Panorama halved() const;
};

/// The widest file that is read, in texels.
inline constexpr int maxPanoramaFileWidth = 32'768;

/// Reads a Radiance .hdr or an .exr that is twice as wide as tall. It is scaled down, a row at a time, to a width that
/// is a power of two, from 256 to 2,048.
[[nodiscard]] Result<Panorama> readPanorama(const Path& file);

} // namespace rigkiln
