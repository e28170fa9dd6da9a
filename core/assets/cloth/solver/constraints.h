#pragma once

#include "core/assets/cloth/solver/garment.h"

namespace rigkiln {

/// One iteration over one batch that is not of contacts.
struct BatchJob {
    ConstraintKind kind = ConstraintKind::Distance;
    std::span<const Constraint> constraints;
    float* lambdas = nullptr;       ///< The Lagrange multiplier of each constraint.
    glm::vec4* positions = nullptr; ///< The particles' positions, with the inverse mass in w.
    float alpha = 0;                ///< The compliance, over the square of the substep's length in seconds.
};

/// Solves a batch one constraint at a time. It is the reference that solveBatch is tested against.
void solveBatchPlainly(const BatchJob& job);

/// Solves a batch with one constraint in each SIMD lane.
void solveBatch(const BatchJob& job);

// Below these a constraint has no direction to push in, and is skipped.
inline constexpr float shortestLength = 1e-9f;
inline constexpr float smallestArea = 1e-12f;
inline constexpr float smallestSine = 1e-6f;

} // namespace rigkiln
