#pragma once

#include "core/assets/cloth/solver/solver.h"

namespace rigkiln {

/// Solves garments on the CPU, a garment to a thread unless one lies over another.
class CpuClothSolver final : public ClothSolver {
public:
    enum class Kernel { Tuned, Plain };

    /// Holds on to `garments`.
    explicit CpuClothSolver(std::span<const Garment> garments, Kernel kernel = Kernel::Tuned);

    void run(const ClothSteps& steps) override;
    [[nodiscard]] ClothState state() override { return state_; }
    void restore(const ClothState& state) override { state_ = state; }

    /// Takes particles that were blended between simulated frames, and moves them out of the colliders and each other,
    /// and their edges within their limits. `near` has them as they were simulated nearby, which tells what side of
    /// each thing they are on.
    void collide(std::span<const ClothPose> poses, std::span<glm::vec3> particles,
                 std::span<const glm::vec3> near) const;

private:
    std::span<const Garment> garments_;
    Kernel kernel_;
    std::vector<std::size_t> firsts_; ///< Each garment's first particle.
    ClothState state_;
};

/// Where the skin puts one of a garment's own particles.
[[nodiscard]] glm::vec3 targetOf(const Garment& garment, std::size_t particle, const ClothPose& pose);

} // namespace rigkiln
