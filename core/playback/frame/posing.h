#pragma once

#include "core/assets/deform/deform.h"
#include "core/playback/frame/frame.h"

namespace rigkiln {

/// The meshes of one instance, in the world.
[[nodiscard]] std::vector<PosedMesh> poseOnCpu(const Frame& frame, int index = 0);

/// A baked character's meshes in its own space, with the clips of `instance`.
[[nodiscard]] std::vector<PosedMesh> playBake(const CrowdCharacter& character, const Instance& instance);

/// The particles that the frame's cloth is drawn from, relative to the cloth's origin; none without cloth.
[[nodiscard]] std::vector<glm::vec3> particlesOnCpu(const Frame& frame);

} // namespace rigkiln
