#pragma once

#include "core/assets/cloth/solver/garment.h"
#include "core/assets/cloth/solver/schedule.h"

namespace rigkiln {

/// The particles of all garments, one garment after another, as three planes of four floats each: positions with
/// the inverse mass, then velocities, then the positions at the start of the frame.
using ClothState = std::vector<glm::vec4>;

/// The steps of each garment, in order. Steps of the same number are taken at the same time, a garment after the other.
using ClothSteps = std::vector<std::vector<ClothStep>>;

/// XPBD in world space, on the CPU or on a device; docs/cloth-solver.md has the steps.
class ClothSolver {
public:
    ClothSolver() = default;
    ClothSolver(const ClothSolver&) = delete;
    ClothSolver& operator=(const ClothSolver&) = delete;
    virtual ~ClothSolver() = default;

    virtual void run(const ClothSteps& steps) = 0;
    [[nodiscard]] virtual ClothState state() = 0;
    virtual void restore(const ClothState& state) = 0;
};

/// The particles' positions `fraction` of the way, from 0 to 1, through the last frame.
[[nodiscard]] inline std::vector<glm::vec3> positionsIn(const ClothState& state, float fraction = 1) {
    std::vector<glm::vec3> positions(state.size() / 3);
    for (std::size_t i = 0; i < positions.size(); ++i) {
        positions[i] = glm::mix(state[2 * positions.size() + i], state[i], fraction);
    }
    return positions;
}

} // namespace rigkiln
