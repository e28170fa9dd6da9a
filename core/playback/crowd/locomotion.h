#pragma once

#include "core/playback/vat/vat.h"

namespace rigkiln {

/// How a character moves over the ground, in its own space and units. Vectors are of x and z.
struct Locomotion {
    /// The velocity, a second, at which the ground must pass under the first clip for planted feet to stay where they
    /// are. It is zero for a clip that goes nowhere.
    glm::vec2 velocity{0};
    glm::vec2 travel{0}; ///< How far the first clip itself carries the character, where it does not play in place.
    float radius = 0;    ///< The distance from its upright axis within which nine tenths of its vertices stay.
};

/// Measures a bake's played clips from their vertices alone, so that it needs no joints and works for any source.
[[nodiscard]] Locomotion findLocomotion(const Vat& vat, std::span<const int> clips);

} // namespace rigkiln
