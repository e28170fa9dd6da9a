#pragma once

#include "core/assets/cloth/solver.h"

namespace rigkiln {

/// Solves garments on the CPU, a garment to a thread.
class CpuClothSolver final : public ClothSolver {
public:
    enum class Kernel { Tuned, Plain };

    /// Holds on to `garments`.
    explicit CpuClothSolver(std::span<const Garment> garments, Kernel kernel = Kernel::Tuned);

    void run(const ClothSteps& steps) override;
    [[nodiscard]] ClothState state() override { return state_; }
    void restore(const ClothState& state) override { state_ = state; }

private:
    std::span<const Garment> garments_;
    Kernel kernel_;
    std::vector<std::size_t> firsts_; ///< Each garment's first particle.
    ClothState state_;
};

/// Where the skin puts a particle.
[[nodiscard]] glm::vec3 targetOf(const Particle& particle, std::span<const glm::mat4> joints);

} // namespace rigkiln
