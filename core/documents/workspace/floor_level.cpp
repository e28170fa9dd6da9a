#include "core/documents/workspace/floor_level.h"

namespace rigkiln {

float findFloorLevel(const LoadedScene& loaded) {
    const Box& rest = loaded.renderAssets().restBounds;
    const auto isNearZero = [&](float low) { return std::abs(low) < 0.05f * rest.diagonal(); };
    if (loaded.drawsVat() && loaded.crowd().layout) { // The crowd stands where it was placed.
        const float low = loaded.crowd().bounds(loaded.crowdAssets()->boxes(&CrowdCharacter::restBounds)).min.y;
        return isNearZero(low) ? 0 : low;
    }
    if (isNearZero(rest.min.y) ||
        (loaded.drawsVat() && isNearZero(loaded.crowdAssets()->characters[0]->bounds.min.y))) {
        return 0;
    }
    // Use as many poses as can be made without a noticeable wait, from the clip's end, where things have landed.
    const Rig& rig = *loaded.rig();
    const std::int64_t poses = loaded.asset().vat ? 0 : std::clamp<std::int64_t>(300'000 / rig.vertexCount(), 1, 8);
    for (std::int64_t i = poses; i > 0; --i) {
        const float time = loaded.duration() * static_cast<float>(i) / static_cast<float>(poses);
        if (isNearZero(boundsOf(deformRig(rig, evaluatePose(rig, loaded.clip(), time))).min.y)) {
            return 0;
        }
    }
    return rest.min.y;
}

} // namespace rigkiln
