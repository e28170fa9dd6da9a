#pragma once

#include "core/assets/rig/pose.h"
#include "core/baking/decompose/soft_skin.h"

namespace rigkiln {

/// A part of a clip, in seconds.
struct ClipSpan {
    int clip = 0;
    float from = 0;
    float to = 0;
};

/// A rig in which bones have taken the place of caches.
struct FoundBones {
    /// It has the same meshes, vertices and clips, with further nodes. Its clips hold only the spans that were asked
    /// for.
    Rig rig;
    int pieceCount = 0; ///< The number of rigid pieces, each of which is one bone.
    int softBoneCount = 0;
    int shapeCount = 0;       ///< The number of morphs that were found.
    float unfinishedPart = 1; ///< The part of the soft vertices that morphs do not bring within the error.
    /// Whether each vertex of each mesh is in a rigid piece. A mesh that was left as it is has no entries.
    std::vector<std::vector<bool>> isInPiece;
};

/// Finds the rigid pieces of those of `meshes` that caches move, and bones for what is soft. The goal's error is in the
/// world's units, and it limits the bones and morphs of each object's soft parts.
/// Dynamic meshes are left as they are, and so is one whose skin or morphs move it in some of the spans.
[[nodiscard]] Result<FoundBones> findBones(const Rig& rig, std::span<const int> meshes, std::span<const ClipSpan> spans,
                                           const BoneGoal& goal, const Progress& progress);

} // namespace rigkiln
