#pragma once

#include "core/playback/lod/posed_surface.h"

namespace rigkiln {

/// What is drawn for a character that is too small for its own meshes, and too large for an impostor. Simplified one by
/// one, its meshes would thin out and smear their textures.
struct CrowdProxy {
    /// Some of the character's vertices, from all its meshes and with their texels, each with the colour and normal
    /// that show around it. Their u is the weight of the tint.
    Mesh mesh;
    std::vector<std::vector<std::uint32_t>> levels; ///< Its triangles at each level, ever fewer.
    Material material;
};

/// Makes a proxy from how `triangles` look, from all around, at the start of `clip`.
[[nodiscard]] CrowdProxy makeProxy(const Appearance& appearance, std::span<const std::vector<std::uint32_t>> triangles,
                                   const VatClip& clip);

} // namespace rigkiln
