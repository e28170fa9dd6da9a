#pragma once

#include "core/assets/rig/rig.h"

namespace rigkiln {

/// The velocity that a character would need for its planted feet to stand still, between two times of a clip. It is
/// zero where they do already, as under root motion, and where they agree on none. `meshes` are those of its body.
[[nodiscard]] glm::vec3 findTravel(const Rig& rig, std::span<const int> meshes, int clip, float from, float to);

} // namespace rigkiln
