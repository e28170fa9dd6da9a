#pragma once

#include "core/documents/samples/clay.h"

/// The sample character's shapes, in metres, around the skeleton at rest.
namespace rigkiln::figure {

[[nodiscard]] Clay head();
[[nodiscard]] Clay bust(); ///< The head on bare shoulders.
[[nodiscard]] Clay hair();
[[nodiscard]] Clay eyes();
[[nodiscard]] Clay browsAndMouth();
[[nodiscard]] Clay hands();
[[nodiscard]] Clay jumper();
[[nodiscard]] Clay scarf();
[[nodiscard]] Clay trousers();
[[nodiscard]] Clay boots();

inline constexpr float eyeLevel = 1.615f;
inline constexpr float bustFoot = 1.365f;

} // namespace rigkiln::figure
