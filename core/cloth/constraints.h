#pragma once

#include "core/cloth/garment.h"

namespace rigkiln {

/// One iteration over one batch.
struct BatchJob {
    ConstraintKind kind = ConstraintKind::Distance;
    std::span<const Constraint> constraints;
    float* lambdas = nullptr;       ///< One a constraint.
    glm::vec4* positions = nullptr; ///< With the inverse mass in w.
    float perSecondSquared = 0;     ///< Of the substep.
};

/// The oracle: one constraint at a time.
void solveBatchPlainly(const BatchJob& job);

/// The same, with a constraint in each SIMD lane.
void solveBatch(const BatchJob& job);

// Below these a constraint has no direction to push in, and is skipped.
inline constexpr float shortestLength = 1e-9f;
inline constexpr float smallestArea = 1e-12f;
inline constexpr float smallestSine = 1e-6f;

} // namespace rigkiln
