#pragma once

#include "core/assets/rig/mip_chain.h"
#include "core/playback/vat/vat.h"

namespace rigkiln {

/// What is drawn for a character that is too small for its own meshes. Simplified one by one, those would thin out and
/// smear their textures; these cover as much of the picture in the same mean colours, so that a crowd keeps its tone.
struct Impostors {
    /// Some of the character's vertices, from all its meshes and with their texels, each in the colour that shows
    /// around it.
    Mesh proxy;
    std::vector<std::vector<std::uint32_t>> proxyLevels; ///< The proxy's triangles at each level, ever fewer.
    /// A rectangle that faces the viewer. All four vertices are at its centre, and their UVs say how far right and up
    /// of that each corner is.
    Mesh dot;
    Material material; ///< The material of both the proxy and the dot.
};

/// Makes the impostors from how the bake's `frame` looks from six sides.
[[nodiscard]] Impostors makeImpostors(const Vat& vat, int frame, std::span<const MipChain> textures);

} // namespace rigkiln
