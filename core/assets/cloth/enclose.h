#pragma once

#include "core/assets/cloth/solver/posed_collider.h"

#include <functional>
#include <span>
#include <vector>

namespace rigkiln {

struct EnclosingJob {
    /// Gives the point that is deepest where a capsule should leave room, with that depth in w. It is 0 or less if
    /// there is none.
    std::function<glm::vec4(const PosedCollider&)> intruder;
    float tolerance = 0; ///< How far the capsules may stand off the points, on average, before more are used.
};

/// From one to four tapered capsules that hold all but a few stray `points`, and as little else as they can.
[[nodiscard]] std::vector<PosedCollider> enclose(std::span<const glm::vec3> points, const EnclosingJob& job);

} // namespace rigkiln
