#pragma once

#include "core/rig/rig.h"

namespace rigkiln {

/// A potter in a striped jumper, who idles, walks and runs.
[[nodiscard]] Rig makeCharacter();

/// The same figure with the few triangles that a crowd needs.
[[nodiscard]] Rig makeCrowdCharacter();

} // namespace rigkiln
