#pragma once

#include "core/assets/rig/rig.h"

// A cache of each kind of motion. Each is two seconds of formulas at 24 samples a second.
namespace rigkiln {

/// A soft sheet that waves in a loop.
[[nodiscard]] Rig makeFlag();

/// A wall that bursts into bricks, as one mesh with no names.
[[nodiscard]] Rig makeShatter();

/// Drops that part and merge, with other triangles in each frame.
[[nodiscard]] Rig makeDrops();

/// Sparks that are born, cool and die.
[[nodiscard]] Rig makeSparks();

} // namespace rigkiln
