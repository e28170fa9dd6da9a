#pragma once

#include "core/playback/lod/played_positions.h"
#include "core/playback/lod/proxy.h"

namespace rigkiln {

/// What a level of detail keeps of one mesh. It uses the mesh's own vertices, and so the same texels.
struct LodPart {
    int mesh = 0;
    std::vector<std::uint32_t> indices; ///< Three of the mesh's vertices a triangle.
    /// The mesh for finding pixels, where only positions count: one vertex of each group that always moves as one,
    /// and the same triangles as indices into those.
    std::vector<std::uint32_t> points;
    std::vector<std::uint32_t> corners;
};

/// One level of detail of a character. Lengths are in the character's units.
struct Lod {
    std::vector<LodPart> parts;
    int triangles = 0;
    float error = 0; ///< The largest distance to or from the full surface in any frame.
    float meanEdge = 0;
    float longestEdge = 0; ///< The length of the longest edge in any frame.
};

inline constexpr int maxLods = 14;

/// The triangles of a proxy's finer levels: a bake's meshes, simplified for their shape alone while they move as
/// `played`. The vertices are numbered through all meshes.
[[nodiscard]] std::vector<std::vector<std::uint32_t>> simplifyShape(const Vat& vat, const PlayedPositions& played);

/// The full detail of a bake that moves as `played`. With `simplify`, ever coarser levels follow: its own meshes
/// simplified, and then those of any `proxy`, which counts as the mesh after them.
[[nodiscard]] std::vector<Lod> makeLods(const Vat& vat, PlayedPositions played, bool simplify, const CrowdProxy* proxy);

/// Up to `count` levels of a bake's own meshes over all its clips, each with about half the triangles of the last.
[[nodiscard]] std::vector<Lod> halveRepeatedly(const Vat& vat, int count);

/// A level as meshes of their own, with only the vertices of `full` that it uses, and with its seams mended.
[[nodiscard]] Rig meshOf(const Lod& lod, const Rig& full);

} // namespace rigkiln
