#pragma once

#include "core/playback/reference/surroundings.h"

namespace rigkiln::reference {

/// Ambient occlusion from the depth buffer, found once for each cell of 2 x 2 of the picture's pixels.
class Occlusion {
public:
    /// `depths` has a value for each of the frame's pixels.
    Occlusion(const Frame& frame, const Surroundings& surroundings, std::span<const float> depths);

    /// The share of the sky's light, 0 to 1, that reaches a surface at this depth along the view, in one of the
    /// picture's pixels.
    [[nodiscard]] float opennessAt(glm::ivec2 pixel, float depth) const;

private:
    struct Cell {
        float occlusion = 0;
        float depth = 0;
    };

    float radius_;
    glm::ivec2 size_{0};
    std::vector<Cell> cells_;
};

} // namespace rigkiln::reference
