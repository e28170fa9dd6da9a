#pragma once

#include "core/assets/image/planes.h"
#include "core/playback/vat/descriptor.h"

namespace rigkiln::compact {

/// How a budget is shared out. Each part is a worst case, and worst cases rarely meet, so the parts may sum to more
/// than the whole. The frames are then placed by the error as measured, rounding included.
struct Allowances {
    /// Each step of `caution` quarters the parts. It is raised when frames by themselves were over the budget.
    Allowances(const ErrorBudget& budget, int cautionSteps)
        : distance(budget.maxError),
          chord(budget.maxDegrees > 0 && budget.maxDegrees < 180 ? 2 * std::sin(glm::radians(budget.maxDegrees) / 2)
                                                                 : 1e3f),
          caution(cautionSteps), fraction(std::pow(0.25f, static_cast<float>(cautionSteps))) {}

    /// A soft cache is mostly corrections, and needs few frames or none between its samples. So those get most of the
    /// budget.
    static constexpr float softCorrection = 0.7f;
    void favourCorrections() {
        translation = rotation = 0.12f;
        correction = uncorrected = softCorrection;
    }
    /// How far a quantity may be off, where one unit of it moves a vertex by `reach` and a normal by `turn`.
    [[nodiscard]] float of(float part, float reach, float turn) const {
        return part * fraction * std::min(distance / std::max(reach, 1e-20f), chord / std::max(turn, 1e-20f));
    }

    static constexpr int maxCaution = 3;

    static constexpr float stretch = 0.1f;
    static constexpr float weights = 0.15f;
    static constexpr float shapes = 0.15f;
    float translation = 0.3f;
    float rotation = 0.3f;
    float correction = 0.35f;
    float uncorrected = 0.35f; ///< A vertex that bones leave further off gets corrections.

    float distance; ///< The budget for positions, in world units.
    float chord;    ///< The budget for normals, as a distance between unit vectors.
    int caution;
    float fraction;
};

/// How far a played normal is from the exact one, squared, as widestChord measures it.
[[nodiscard]] inline float squaredChord(glm::vec3 exact, glm::vec3 played) {
    const float own = glm::dot(exact, exact) + 1e-20f;
    const glm::vec3 gap = played * std::sqrt(own / (glm::dot(played, played) + 1e-20f)) - exact;
    return glm::dot(gap, gap) / std::max(own, shortNormal * shortNormal);
}

} // namespace rigkiln::compact
