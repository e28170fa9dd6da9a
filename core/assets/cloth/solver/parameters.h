#pragma once

#include <glm/glm.hpp>

namespace rigkiln {

/// Stands for no limit, and keeps sums of squares finite.
inline constexpr float unlimited = 1e15f;

/// What the solver needs beyond the particles and their constraints. Lengths are in the rig's units.
struct ClothParameters {
    int substeps = 1;
    int iterations = 4;
    int collisionRounds = 2; ///< How many times a substep goes over its contacts.
    int maxSteps = 0;        ///< The most steps in one advance; more are dropped. 0 is no limit.
    glm::vec3 gravity{0, -9.81f, 0};
    float damping = 0; ///< The natural log of the fraction of velocity left after a second.
    float drag = 0;    ///< Damping of the velocity relative to the wind, on the same scale.
    glm::vec3 wind{0};
    float gust = 0;        ///< How much the wind varies, as a fraction of its speed.
    float pull = 0;        ///< The stiffness towards the skinned shape, in 1/s².
    float friction = 0.3f; ///< Coulomb's coefficient: cloth stays on a slope whose tangent is less.
    float thickness = 0;
    float margin = 0;
    float linearInertia = 1; ///< 0 carries the cloth along as its joint moves; 1 leaves it behind.
    float angularInertia = 1;
    float maxDistanceScale = 1;
    float teleportDistance = 0; ///< A longer jump of the joint resets the cloth. 0 is never.
    float teleportAngle = 0;    ///< A larger turn, in radians, resets the cloth. 0 is never.
    int settleSteps = 0;        ///< The number of steps that run at once after a reset.
    int blendSteps = 0;         ///< The number of steps after settling over which the cloth is let go.

    /// The distance that particles keep from colliders and the floor.
    [[nodiscard]] float clearance() const { return thickness + margin; }

    bool operator==(const ClothParameters&) const = default;
};

} // namespace rigkiln
