#pragma once

// The geometry that contacts with colliders and with other cloth have in common.

#include "core/base/maths.h"

#include <optional>

namespace rigkiln {

/// Where two segments come nearest, as a fraction along each.
[[nodiscard]] inline glm::vec2 nearestBetween(glm::vec3 a0, glm::vec3 a1, glm::vec3 b0, glm::vec3 b1) {
    const glm::vec3 normal = glm::cross(a1 - a0, b1 - b0);
    const float lengths = glm::dot(a1 - a0, a1 - a0) * glm::dot(b1 - b0, b1 - b0);
    // The small terms lead parallel segments smoothly to the first one's middle.
    const float bias = 1e-6f * lengths + 1e-30f;
    const float onLines =
        (glm::dot(glm::cross(b0 - a0, b1 - b0), normal) + 0.5f * bias) / (glm::dot(normal, normal) + bias);
    const float onSecond = nearestAlong(glm::mix(a0, a1, glm::clamp(onLines, 0.0f, 1.0f)), b0, b1);
    return {nearestAlong(glm::mix(b0, b1, onSecond), a0, a1), onSecond};
}

/// The weights of a triangle's corners that give the foot of `point` on its plane.
[[nodiscard]] inline glm::vec3 footWeights(glm::vec3 point, glm::vec3 a, glm::vec3 b, glm::vec3 c) {
    const glm::vec3 normal = glm::cross(b - a, c - a);
    const float area = std::max(glm::dot(normal, normal), 1e-30f);
    const float second = glm::dot(glm::cross(point - a, c - a), normal) / area;
    const float third = glm::dot(glm::cross(b - a, point - a), normal) / area;
    return {1 - second - third, second, third};
}

[[nodiscard]] inline float smallestOf(glm::vec3 values) {
    return std::min({values.x, values.y, values.z});
}

/// The offset between the nearest points of two shapes, and that of the same two points when the substep began.
struct Approach {
    glm::vec3 before;
    glm::vec3 now;
    /// Directions in which the shapes go on from their nearest points, or zero. Motion along those is sliding.
    glm::vec3 firstSlide{0};
    glm::vec3 secondSlide{0};

    /// Whether the shapes are surely more than `distance` apart, and on the sides that they began on.
    [[nodiscard]] bool isClear(float distance) const {
        return glm::dot(now, now) >= distance * distance && glm::dot(before, now) >= 0;
    }

    /// The direction in which to part the shapes. If they passed through each other, it leads back the way they came.
    [[nodiscard]] glm::vec3 normal(float distance) const {
        if (glm::dot(before, now) >= 0) {
            return unitOr(now);
        }
        const glm::vec3 u = unitOr(firstSlide);
        const glm::vec3 v = unitOr(secondSlide - u * glm::dot(secondSlide, u));
        const glm::vec3 start = before - u * glm::dot(before, u) - v * glm::dot(before, v);
        const float miss = glm::length(glm::mix(start, now, nearestAlong(glm::vec3(0), start, now)));
        return unitOr(miss < distance ? start : now);
    }
};

/// The direction of a segment if `along` lies between its ends, and otherwise zero.
[[nodiscard]] inline glm::vec3 slideOf(glm::vec3 from, glm::vec3 to, float along) {
    return along > 0 && along < 1 ? to - from : glm::vec3(0);
}

/// The move that ends a contact of `depth`, and takes back as much of the substep's `slip` as friction allows
/// (Macklin, Müller, Chentanez and Kim, "Unified Particle Physics for Real-Time Applications", 2014).
[[nodiscard]] inline glm::vec3 contactMove(glm::vec3 normal, float depth, glm::vec3 slip, float friction) {
    const glm::vec3 sideways = slip - normal * glm::dot(slip, normal);
    return normal * depth - sideways * std::min(friction * depth / std::max(glm::length(sideways), 1e-12f), 1.0f);
}

/// A contact right beside a pin would take a huge move of the free corner, so its leverage counts as this at least.
inline constexpr float leastLeverage = 0.25f;

/// Cloth that has caught on a limb lets it through, rather than tear, once an edge is this many times as long as any
/// that its particle has at rest.
inline constexpr float caughtLength = 1.3f;
/// Contacts are looked for once in this many substeps.
inline constexpr int substepsPerSearch = 4;

} // namespace rigkiln
