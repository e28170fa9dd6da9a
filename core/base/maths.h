#pragma once

#include <glm/glm.hpp>

#include <cmath>
#include <numbers>

namespace rigkiln {

inline constexpr float pi = std::numbers::pi_v<float>;

/// `v` at length 1, or `fallback` where it has no direction.
[[nodiscard]] inline glm::vec3 unitOr(glm::vec3 v, glm::vec3 fallback = glm::vec3(0)) {
    const float squared = glm::dot(v, v);
    return squared > 1e-36f && std::isfinite(squared) ? v / std::sqrt(squared) : fallback;
}

[[nodiscard]] inline glm::vec3 transformPoint(const glm::mat4& matrix, glm::vec3 point) {
    return {matrix * glm::vec4(point, 1)};
}

/// The area of the parallelogram of two vectors in a plane. It is positive where `b` is turned anticlockwise from `a`.
template <class T>
[[nodiscard]] T signedArea(glm::vec<2, T> a, glm::vec<2, T> b) {
    return a.x * b.y - a.y * b.x;
}

/// Where a segment comes nearest to a point, from 0 at `from` to 1 at `to`.
[[nodiscard]] inline float nearestAlong(glm::vec3 point, glm::vec3 from, glm::vec3 to) {
    const glm::vec3 axis = to - from;
    return glm::clamp(glm::dot(point - from, axis) / std::max(glm::dot(axis, axis), 1e-18f), 0.0f, 1.0f);
}

template <glm::length_t N>
[[nodiscard]] bool isFinite(const glm::vec<N, float>& v) {
    return !glm::any(glm::isnan(v)) && !glm::any(glm::isinf(v));
}

[[nodiscard]] inline bool isFinite(const glm::mat4& m) {
    return isFinite(m[0]) && isFinite(m[1]) && isFinite(m[2]) && isFinite(m[3]);
}

template <class T>
[[nodiscard]] constexpr T divideUp(T value, T divisor) {
    return (value + divisor - 1) / divisor;
}

} // namespace rigkiln
