#pragma once

#include "core/playback/reference/surroundings.h"

namespace rigkiln::reference {

/// What was drawn at each of a frame's pixels.
struct Layers {
    std::span<const float> depths;
    /// The nearest solid surface for display. Its alpha is the share of its light that cannot be occluded.
    std::span<const glm::u8vec4> solid;
    std::span<const glm::vec4> translucent; ///< What lies in front of that, premultiplied; empty if nothing can.
};

/// Joins the layers with occlusion, fog and the surroundings, and takes the mean of each of the picture's pixels.
[[nodiscard]] QImage composite(const Frame& frame, const Surroundings& surroundings, const Layers& layers);

} // namespace rigkiln::reference
