#pragma once

#include <glm/glm.hpp>

#include <cstdint>

// Screen space: y runs down from the top left corner, in 1/256 of a pixel, as graphics cards have it.
namespace rigkiln::reference {

inline constexpr int subpixelBits = 8;
inline constexpr int subpixels = 1 << subpixelBits;

/// A few steps of a float near 1: what rounding can do to a depth.
inline constexpr float depthRounding = 0x1p-22f;

struct ScreenPoint {
    glm::ivec2 at;
    float depth;
};

/// Projects a point that needs no clipping from clip space to the screen.
[[nodiscard]] inline ScreenPoint toScreen(const glm::vec4& clip, glm::ivec2 size) {
    const float inverse = 1 / clip.w;
    const glm::vec2 half = glm::vec2(size) * (0.5f * subpixels);
    return {{std::lrint(clip.x * inverse * half.x + half.x), std::lrint(half.y - clip.y * inverse * half.y)},
            clip.z * inverse};
}

/// One triangle of one draw.
struct TriangleId {
    static constexpr std::uint32_t none = ~0U;

    std::uint32_t draw = none;
    std::uint32_t index = 0;

    bool operator==(const TriangleId&) const = default;
};

} // namespace rigkiln::reference
