#pragma once

#include <glm/glm.hpp>

#include <array>
#include <span>

namespace rigkiln::reference {

/// A bit for each side of the view volume that a point in clip space is beyond.
[[nodiscard]] inline unsigned sidesOutside(const glm::vec4& p) {
    return (p.x < -p.w ? 1 : 0) | (p.x > p.w ? 2 : 0) | (p.y < -p.w ? 4 : 0) | (p.y > p.w ? 8 : 0) |
           (p.z < 0 ? 16 : 0) | (p.z > p.w ? 32 : 0);
}

/// Triangles are cut only at this many half-widths from the centre, as on a device: nearer ones keep their exact
/// edges, and further ones would overflow the fixed-point coordinates.
inline constexpr float guardBand = 16;

[[nodiscard]] inline bool needsClipping(const glm::vec4& p) {
    return !(p.z >= 0 && p.z <= p.w && std::abs(p.x) <= guardBand * p.w && std::abs(p.y) <= guardBand * p.w && p.w > 0);
}

/// A triangle cut by up to six planes.
struct Polygon {
    std::array<glm::vec4, 12> corners;
    int count = 0;
};

/// The part of a triangle that is between the near and far planes and inside the guard band.
[[nodiscard]] Polygon clipTriangle(const std::array<glm::vec4, 3>& triangle);

} // namespace rigkiln::reference
