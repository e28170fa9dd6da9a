#pragma once

#include "core/playback/lod/posed_surface.h"

namespace rigkiln {

/// What is drawn for a character that is too small for its own meshes, and too large for an impostor. It has no
/// textures, since triangles as large as its own would cross their seams.
struct CrowdProxy {
    /// Some of the character's vertices, from all its meshes and with their texels. Each has the colour and normal that
    /// show around it, and is moved outwards until the level covers as much as the character. Their u is the tint's
    /// weight.
    Mesh mesh;
    std::vector<std::vector<std::uint32_t>> levels; ///< Its triangles at each level, ever fewer.
    Material material;

    /// The furthest that a vertex is moved, as a fraction of the diagonal of the character's box.
    static constexpr float maxGrowth = 0.03f;
};

/// Whether a proxy can stand for a character. Its one solid material cannot for parts that glow or let light through,
/// so such a character keeps its own meshes until it is an impostor.
[[nodiscard]] bool suitsProxy(const Rig& character);

/// Makes a proxy from how `triangles` look, from all around, at the start of `clip`. Its first levels are `finer`,
/// whose vertices are numbered through all meshes. In the others, neighbouring parts merge.
[[nodiscard]] CrowdProxy makeProxy(const Appearance& appearance, std::span<const std::vector<std::uint32_t>> triangles,
                                   const VatClip& clip, std::vector<std::vector<std::uint32_t>> finer);

} // namespace rigkiln
