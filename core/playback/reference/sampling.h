#pragma once

#include "core/assets/rig/mip_chain.h"

namespace rigkiln::reference {

/// A texture coordinate, and its change to the next pixel across and down.
struct Footprint {
    glm::vec2 uv{0};
    glm::vec2 perX{0};
    glm::vec2 perY{0};
};

/// Trilinear filtering in linear light, as the Vulkan specification gives it.
[[nodiscard]] glm::vec4 sampleTexture(const Texture& texture, const MipChain& levels, const Footprint& footprint);

} // namespace rigkiln::reference
