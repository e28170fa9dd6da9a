#pragma once

#include "core/assets/cloth/solver/solver.h"

namespace rigkiln::gpu {

namespace cloth {
using uint = std::uint32_t;
#include "render/shaders/cloth_layout.glsl"
} // namespace cloth

/// What the cloth shaders know of their garments, laid out as shaders/cloth_layout.glsl says.
struct ClothTables {
    std::vector<cloth::GarmentRecord> garments;
    std::vector<glm::uvec4> table;
    std::vector<glm::uvec4> particles;
    std::vector<std::uint32_t> constraints;
    std::uint32_t particleCount = 0;
    std::uint32_t inputVectors = 0; ///< The size of one step's inputs.
    std::size_t scratchWords = 0;

    /// Adds a garment. With `hasWideIndices` its constraints are for shaders/cloth_large.glsl.
    void add(const Garment& garment, bool hasWideIndices);

    /// The phases of a garment's substep.
    [[nodiscard]] std::span<const glm::uvec4> phasesOf(std::size_t garment) const {
        return std::span(table).subspan(garments[garment].phasesAt, garments[garment].phaseCount);
    }
};

/// Writes a garment's inputs for one step.
void packStep(const Garment& garment, const ClothStep& step, glm::vec4* out);

} // namespace rigkiln::gpu
