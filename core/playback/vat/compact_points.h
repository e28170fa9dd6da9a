#pragma once

#include "core/assets/deform/deform.h"
#include "core/assets/rig/cache.h"
#include "core/playback/vat/compact_format.h"
#include "core/playback/vat/encoding.h"

// A mesh whose topology changes, or one of particles, has a block of points in each frame of a compact bake. A frame's
// last words lead to the blocks of these dynamic meshes, the first mesh's last of all.
namespace rigkiln::compact {

inline constexpr int maxDynamicMeshes = 256;

/// What a vertex of a dynamic mesh looks up, in place of a record of bones.
struct PointRecord {
    enum class Kind : Word { Corner = 1, Particle, Sprite };

    Kind kind = Kind::Corner;
    Word mesh = 0;   ///< The mesh's number among the dynamic ones.
    Word number = 0; ///< The number of the corner, or of the particle's slot.

    /// Whether a record that starts with `head` is one of these.
    [[nodiscard]] static bool startsWith(Word head) { return head != 0 && (head & ~(3U << 12)) == 0; }
    [[nodiscard]] static PointRecord read(const Word* words) {
        return {static_cast<Kind>(words[0] >> 12), words[1] >> 24, words[1] & 0xffffff};
    }
    [[nodiscard]] std::array<Word, 2> words() const { return {static_cast<Word>(kind) << 12, mesh << 24 | number}; }
};

/// The words of one mesh in one frame.
struct PointBlock {
    std::vector<Word> points;  ///< The header and the points.
    std::vector<Word> lookups; ///< Each triangle's points. Frames with the same triangles share these.

    /// Notes where the lookups are, from the clip's start.
    void setLookupAddress(Word address) { points[1] = address; }
};

/// Stores triangles or particles to within `rounding`, as far as floats allow. With `blends`, they move towards those
/// of the next frame; otherwise they hold.
[[nodiscard]] PointBlock encodePoints(const CacheSample& sample, bool areParticles, bool blends, float rounding);

/// Rejects (see reject.h) a clip in which the blocks of some meshes lead outside it. `kinds` has one for each mesh.
void checkPointBlocks(Words clip, std::span<const PointRecord::Kind> kinds);

/// Plays a vertex between two frames, which start at these words, as a decoder does. `rest` is a particle's vertex at a
/// radius of 1. A vertex that the frames have no use for gets no normal.
[[nodiscard]] std::pair<PosedVertex, VertexLook> playPoint(const PointRecord& record, const PosedVertex& rest,
                                                           const Word* from, const Word* to, float fraction);

} // namespace rigkiln::compact
