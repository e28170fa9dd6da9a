#pragma once

#include "core/assets/rig/rig.h"
#include "core/base/progress.h"

namespace rigkiln {

struct SkinSettings {
    static constexpr int mostBones = 256;

    int maxBones = 64;  ///< The most bones for each object's soft parts. Rigid pieces have one each, beyond those.
    float maxError = 0; ///< The distance allowed, in world units; 0 for that of a default bake.
};

/// A cache as an ordinary skinned GLB.
struct SkinnedGlb {
    QByteArray bytes;
    int boneCount = 0;
    int morphCount = 0;
    float maxError = 0;
    float worst = 0;        ///< The greatest distance of any vertex from the cache, at any sample.
    float maxDegrees = 0;   ///< The angle allowed for normals, which grows with the error as a bake's does.
    float worstDegrees = 0; ///< The greatest angle between a normal and the cache's, at any sample.
    std::vector<Finding> findings;

    [[nodiscard]] std::string describe() const;
};

/// Finds bones for a rig's caches, and morphs for what the bones leave. The GLB is read back and held against the rig.
/// It fails as a difference if it is not within the error, and has a finding if its normals are not within their angle.
[[nodiscard]] Result<SkinnedGlb> skinCaches(const Rig& rig, const SkinSettings& settings,
                                            const Progress& progress = {});

} // namespace rigkiln
