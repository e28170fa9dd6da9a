#pragma once

#include "core/deform/deform.h"
#include "core/scene/frame.h"

namespace rigkiln {

/// The frame's meshes in the world. Of a crowd, its first instance.
[[nodiscard]] std::vector<PosedMesh> poseOnCpu(const Frame& frame);

/// The frame's cloth particles, relative to the cloth's origin; none without cloth.
[[nodiscard]] std::vector<glm::vec3> particlesOnCpu(const Frame& frame);

} // namespace rigkiln
