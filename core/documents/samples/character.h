#pragma once

#include "core/assets/rig/rig.h"

namespace rigkiln {

/// A potter in a striped jumper, who idles, walks and runs.
[[nodiscard]] Rig makeCharacter();

/// The potter of makeCharacter, with the few triangles that a crowd needs.
[[nodiscard]] Rig makeCrowdCharacter();

/// Two busts of the figure that turn in the sun. The left one's material is for marking as skin.
[[nodiscard]] Rig makeBusts();

} // namespace rigkiln
