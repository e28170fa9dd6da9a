#pragma once

#include <glm/glm.hpp>

#include <limits>
#include <span>

namespace rigkiln {

/// An axis-aligned box. It starts empty.
struct Box {
    glm::vec3 min{std::numeric_limits<float>::infinity()};
    glm::vec3 max{-std::numeric_limits<float>::infinity()};

    void add(glm::vec3 point) {
        min = glm::min(min, point);
        max = glm::max(max, point);
    }

    void add(const Box& other) {
        min = glm::min(min, other.min);
        max = glm::max(max, other.max);
    }

    [[nodiscard]] bool empty() const { return min.x > max.x; }
    [[nodiscard]] glm::vec3 centre() const { return empty() ? glm::vec3(0) : 0.5f * (min + max); }
    [[nodiscard]] glm::vec3 size() const { return empty() ? glm::vec3(0) : max - min; }
    [[nodiscard]] float diagonal() const { return glm::length(size()); }

    [[nodiscard]] float longestSide() const { return glm::max(size().x, glm::max(size().y, size().z)); }
    /// The distance from the origin to the furthest corner.
    [[nodiscard]] float reach() const { return glm::length(glm::max(-min, max)); }

    /// Bits 0, 1 and 2 of `index` choose the far side in x, y and z.
    [[nodiscard]] glm::vec3 corner(int index) const {
        return {index & 1 ? max.x : min.x, index & 2 ? max.y : min.y, index & 4 ? max.z : min.z};
    }

    /// The box around this one's corners under an affine matrix.
    [[nodiscard]] Box transformed(const glm::mat4& matrix) const {
        Box moved;
        for (int index = 0; index < 8; ++index) {
            moved.add(matrix * glm::vec4(corner(index), 1));
        }
        return moved;
    }

    bool operator==(const Box&) const = default;
};

[[nodiscard]] inline Box boundsOf(std::span<const glm::vec3> points) {
    Box box;
    for (const glm::vec3& point : points) {
        box.add(point);
    }
    return box;
}

} // namespace rigkiln
