#pragma once

#include "core/rig/mip_chain.h"
#include "core/vat/vat.h"

namespace rigkiln {

/// What stands for a character that is too small to see: a rectangle that faces the viewer, and covers as much of the
/// picture in the same mean colour, so that a crowd keeps its tone where the dots begin.
struct Dot {
    /// All four vertices are at its centre, and their UVs say how far right and up of that each corner is.
    Mesh mesh;
    Material material;
};

/// From how the bake's `frame` looks from the front, the side and above.
[[nodiscard]] Dot makeDot(const Vat& vat, int frame, std::span<const MipChain> textures);

} // namespace rigkiln
