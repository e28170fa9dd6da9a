#pragma once

#include "core/vat/vat.h"

namespace rigkiln {

/// What a bake will hold, known before any vertex is posed. The clips' bounds are still empty.
struct BakePlan {
    VatShape shape;
    std::vector<int> sourceClips; ///< For each of the shape's clips, the rig's, or restPose.
};

/// What a clip of the rest pose is called.
inline constexpr std::string_view restLabel = "(rest pose)";

/// Plans the clips that the settings name. Fails for a rig with none.
[[nodiscard]] Result<BakePlan> planBake(const Rig& rig, const BakeSettings& settings);

/// Plans the given clips, each an index or restPose, whichever the settings name.
[[nodiscard]] Result<BakePlan> planBake(const Rig& rig, const BakeSettings& settings, std::span<const int> clips);

} // namespace rigkiln
