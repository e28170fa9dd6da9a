#pragma once

#include "core/assets/rig/rig.h"

// Meshes for a crowd to stand on, in metres.
namespace rigkiln {

/// Fourteen steps, 48 m wide, that rise away from +Z, with a wall behind them.
[[nodiscard]] Rig makeStands();

/// A square of rolling ground, 120 m across, that meets the floor at its edge.
[[nodiscard]] Rig makeHills();

} // namespace rigkiln
