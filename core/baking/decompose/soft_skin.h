#pragma once

#include "core/baking/decompose/point_frames.h"
#include "core/baking/decompose/skin_solver.h"
#include "core/base/progress.h"

namespace rigkiln {

/// How many bones to find.
struct BoneGoal {

    enum class Kind {
        SmallestBake, ///< As many as make the smallest bake, in which points that are too far off get corrections.
        WithinError,  ///< As few as keep every point within the error, or else the most that are allowed.
        ForMorphs,    ///< The same, but with no effort spent on the worst case, which morphs make up for.
    };

    Kind kind = Kind::SmallestBake;
    float maxError = 0; ///< The distance allowed for a point.
    float maxChord = 1; ///< The distance allowed between unit normals.
    int maxBones = 256; ///< With 0, the points stay on one bone that stands still.
    int maxShapes = 0;  ///< How many morphs may make up for what the bones leave.
};

/// Bones and weights that explain soft motion.
struct SoftSkin {
    std::vector<SkinnedPoint> points;
    std::vector<std::vector<BonePose>> frames; ///< Each frame's bones.
    float worst = 0;                           ///< The greatest distance of any point in any frame.
    float rms = 0;
};

/// Finds a skin on all threads. Only some of the frames are held in memory at once. The result does not depend on the
/// number of threads.
[[nodiscard]] Result<SoftSkin> findSoftSkin(const PointFrames& frames, const BoneGoal& goal, const Progress& progress);

} // namespace rigkiln
