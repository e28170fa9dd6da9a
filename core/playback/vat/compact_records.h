#pragma once

#include "core/assets/deform/deform.h"
#include "core/playback/vat/compact_format.h"
#include "core/playback/vat/compact_points.h"

// A vertex of a compact bake looks up a record, which names the tracks that move it. Vertices that move alike share
// one.
namespace rigkiln::compact {

inline constexpr int noTrack = -1;
inline constexpr int maxInfluences = 255;
/// The tracks of morph weights and of bones come first, and are numbered in 16 bits.
inline constexpr int maxSkinTracks = 1 << 16;
/// A track holds three morph weights, which are numbered in 15 bits.
inline constexpr int maxWeights = 1 << 15;
/// Records lie below this address, so that a float counts them exactly.
inline constexpr Word maxRecordAddress = (1U << 24) - 2;

/// The records of all of a mesh's vertices.
struct Records {
    struct Bone {
        int firstTrack = 0;
        bool stretches = false;
    };
    std::vector<Bone> bones;
    int weightCount = 0;

    PerVertex<Influence> influences;     ///< Their joints are indices into `bones`.
    PerVertex<MorphDelta> shapes;        ///< Their targets are the numbers of weights.
    PerVertex<MorphDelta> tangentShapes; ///< The shapes whose normals are added to the tangent instead.
    /// Whether each vertex's normal follows its first bone alone, as that of a point skin does.
    std::vector<bool> firstBoneTurns;
    /// The tracks that are added to each vertex's position, normal and tangent after its bones have moved it.
    std::vector<std::array<int, 3>> corrections;
    /// The track of each vertex's colour, or noTrack. It may be empty if none has one.
    std::vector<int> colours;
    /// The kind of each dynamic mesh. Their vertices have no bones.
    std::vector<PointRecord::Kind> dynamicKinds;
};

/// The words that start every page.
struct PackedRecords {
    std::vector<Word> words;     ///< The signature, the records, and then the shapes.
    std::vector<Word> addresses; ///< The address of each vertex's record.
    std::size_t firstShape = 0;
};

/// `shapeRounding` is how far the rounding of a vertex's shapes may move it when all have the weight 1.
[[nodiscard]] PackedRecords packRecords(const Records& records, float shapeRounding);

/// Reads the records at `addresses`. It rejects (see reject.h) one that leads outside `words`, `trackCount` or
/// `dynamicMeshes`.
[[nodiscard]] Records unpackRecords(Words words, std::span<const Word> addresses, int trackCount,
                                    int dynamicMeshes = 0);

/// Plays a vertex between two frames, as a decoder does. `page` starts with records that unpackRecords accepts.
[[nodiscard]] PosedVertex playRecord(const Word* page, Word address, PosedVertex rest, const FrameView& from,
                                     const FrameView& to, float fraction);
/// The colour and the sprite that the same gives a vertex.
[[nodiscard]] VertexLook lookOfRecord(const Word* page, Word address, const FrameView& from, const FrameView& to,
                                      float fraction);

} // namespace rigkiln::compact
