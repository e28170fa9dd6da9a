#pragma once

#include "core/baking/sources/animation_source.h"

namespace rigkiln {

// These are fractions of the rig's size: a seam too small to see, and the least travel that is more than sway.
inline constexpr float unseenSeam = 1e-3f;
inline constexpr float leastTravel = 0.02f;

struct Seam {
    float width = 0;    ///< The furthest that a vertex ends from where it began, travel aside.
    bool loops = false; ///< Whether the clip seems meant to repeat, by that and by its name.
};

[[nodiscard]] Seam measureSeam(const AnimationSource& source, ClipSection section, const std::string& name);

} // namespace rigkiln
