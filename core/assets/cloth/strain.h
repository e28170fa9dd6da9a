#pragma once

#include "core/assets/cloth/cloth.h"

namespace rigkiln {

/// How far cloth is from where it should be. Depths are in the rig's units, and are of free particles.
struct ClothStrain {
    /// More than these is marked in the editor, and is a finding of a bake. The depth is for a rig in metres.
    static constexpr float allowedDepth = 0.005f;
    static constexpr float allowedStretch = 0.1f;

    float underFloor = 0; ///< The depth under the floor, beyond what a pin holds a particle at.
    float inCollider = 0; ///< The depth inside a collider, likewise.
    float held = 0;       ///< The depth that a pin does hold a particle at, in either.
    float stretch = 0;    ///< The fraction by which an edge is longer than at rest.

    [[nodiscard]] float depth() const { return std::max(underFloor, inCollider); }

    /// Keeps the greater of each value.
    void add(const ClothStrain& other) {
        *this = {std::max(underFloor, other.underFloor), std::max(inCollider, other.inCollider),
                 std::max(held, other.held), std::max(stretch, other.stretch)};
    }
};

/// The strain at each of all garments' particles, which are relative to the cloth's origin.
[[nodiscard]] std::vector<ClothStrain> measureStrain(const Cloth& cloth, std::span<const ClothPose> poses,
                                                     std::span<const glm::vec3> particles);

/// ClothStrain::allowedDepth, or its like for cloth that is plainly not in metres.
[[nodiscard]] float allowedDepthOf(const Cloth& cloth);

} // namespace rigkiln
