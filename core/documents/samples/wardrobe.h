#pragma once

#include "core/assets/rig/rig.h"
#include "core/documents/project/scene.h"

// The sample character with cloth, and the scenes that set it swinging.
namespace rigkiln {

[[nodiscard]] Rig makeCapedCharacter();
void setUpCape(Scene& scene);

[[nodiscard]] Rig makeLongHairedCharacter();
void setUpHair(Scene& scene);

} // namespace rigkiln
