#pragma once

#include "core/base/maths.h"

#include <glm/gtc/quaternion.hpp>

#include <vector>

namespace rigkiln {

enum class ColliderShape { Capsule, Plane, Box };

/// A collider at one instant. A capsule tapers from one sphere to another. A plane goes through `from`, and `to` lies
/// straight out from it. A box has the two for opposite corners.
struct PosedCollider {
    glm::vec3 from{0};
    float fromRadius = 0;
    glm::vec3 to{0};
    float toRadius = 0;
    ColliderShape shape = ColliderShape::Capsule;
    glm::quat rotation{1, 0, 0, 0}; ///< It gives a box its axes, and tells friction how any surface turns.

    [[nodiscard]] glm::vec3 pointAt(float along) const { return from + (to - from) * along; }
    [[nodiscard]] float radiusAt(float along) const { return fromRadius + (toRadius - fromRadius) * along; }

    /// A point in a box's own axes, measured from its centre.
    [[nodiscard]] glm::vec3 inBoxAxes(glm::vec3 point) const {
        return glm::conjugate(rotation) * (point - pointAt(0.5f));
    }

    /// One of a box's corners. Bits 0, 1 and 2 of `index` choose the side of `to` in x, y and z.
    [[nodiscard]] glm::vec3 corner(int index) const {
        const glm::vec3 sides((index & 1) != 0 ? 1 : -1, (index & 2) != 0 ? 1 : -1, (index & 4) != 0 ? 1 : -1);
        return pointAt(0.5f) + rotation * (inBoxAxes(to) * sides);
    }

    /// A box's twelve edges, as capsules of no radius.
    [[nodiscard]] std::vector<PosedCollider> edges() const {
        std::vector<PosedCollider> all;
        for (int index = 0; index < 8; ++index) {
            for (const int axis : {1, 2, 4}) {
                if ((index & axis) == 0) {
                    all.push_back({.from = corner(index), .to = corner(index | axis), .rotation = rotation});
                }
            }
        }
        return all;
    }
    /// How far a point is outside; it is negative inside. Beside a box's edges it gives less than the distance.
    [[nodiscard]] float distanceTo(glm::vec3 point) const {
        if (shape == ColliderShape::Capsule) {
            const float along = nearestAlong(point, from, to);
            return glm::distance(point, pointAt(along)) - radiusAt(along);
        }
        if (shape == ColliderShape::Plane) {
            return glm::dot(point - from, unitOr(to - from));
        }
        const glm::vec3 beyond = glm::abs(inBoxAxes(point)) - glm::abs(inBoxAxes(to));
        return std::max({beyond.x, beyond.y, beyond.z});
    }
};

/// The collider `fraction` of the way from `a` to `b`, whose rotations must be in one hemisphere.
[[nodiscard]] inline PosedCollider between(const PosedCollider& a, const PosedCollider& b, float fraction) {
    return {glm::mix(a.from, b.from, fraction),
            glm::mix(a.fromRadius, b.fromRadius, fraction),
            glm::mix(a.to, b.to, fraction),
            glm::mix(a.toRadius, b.toRadius, fraction),
            b.shape,
            glm::normalize(a.rotation * (1 - fraction) + b.rotation * fraction)};
}

} // namespace rigkiln
