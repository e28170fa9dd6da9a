#pragma once

#include "core/vat/vat.h"

namespace rigkiln {

struct Cloth;

/// How long cloth on a rig at rest is baked for, in seconds.
inline constexpr float restClothSeconds = 4;

/// What a bake will hold, known before any vertex is posed. The clips' bounds are still empty.
struct BakePlan {
    VatShape shape;
    std::vector<int> sourceClips;       ///< For each of the shape's clips, the rig's, or restPose.
    std::shared_ptr<const Cloth> cloth; ///< Simulated into the frames, if set.
};

/// What a clip of the rest pose is called.
inline constexpr std::string_view restLabel = "(rest pose)";

/// Plans the clips that the settings name. A rig with none fails, unless it has cloth to move at rest.
[[nodiscard]] Result<BakePlan> planBake(const Rig& rig, const BakeSettings& settings,
                                        std::shared_ptr<const Cloth> cloth = nullptr);

/// Plans the given clips, each an index or restPose, whichever the settings name.
[[nodiscard]] Result<BakePlan> planBake(const Rig& rig, const BakeSettings& settings, std::span<const int> clips,
                                        std::shared_ptr<const Cloth> cloth = nullptr);

} // namespace rigkiln
