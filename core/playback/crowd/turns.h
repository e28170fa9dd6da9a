#pragma once

#include <glm/glm.hpp>

#include <cmath>
#include <cstdint>
#include <numbers>

namespace rigkiln {

/// A fraction of a whole turn or clip in steps of 2^-32, so that it wraps by itself and every device has the same
/// bits.
using Turns = std::uint32_t;

[[nodiscard]] inline float fractionOf(Turns turns) {
    return static_cast<float>(((turns >> 7) + 1) >> 1) * 0x1p-24f;
}

[[nodiscard]] inline Turns toTurns(double turns) {
    return static_cast<Turns>(std::llround(glm::fract(turns) * 0x1p32));
}

/// The cosine and the sine of an angle.
[[nodiscard]] inline glm::vec2 cosineAndSine(Turns angle) {
    const double radians = angle * (std::numbers::pi * 0x1p-31);
    return angle == 0 ? glm::vec2(1, 0) : glm::vec2(std::cos(radians), std::sin(radians));
}

/// The turn about Y that takes +Z to `way`, seen from above.
[[nodiscard]] inline Turns headingOf(glm::vec3 way) {
    return toTurns(std::atan2(double{way.x}, double{way.z}) / (2 * std::numbers::pi));
}

/// A point's x and z.
[[nodiscard]] inline glm::vec2 fromAbove(glm::vec3 point) {
    return {point.x, point.z};
}

} // namespace rigkiln
