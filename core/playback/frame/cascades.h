#pragma once

#include "core/playback/frame/frame.h"

namespace rigkiln {

/// Fits the sun's depth maps to what the frame's view sees of `subject` and of its shadow on the ground, with finer
/// maps for what is near. `size` is the longest side of one character.
[[nodiscard]] std::vector<ShadowCascade> fitCascades(const Frame& frame, const Box& subject, float size);

} // namespace rigkiln
