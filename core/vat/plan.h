#pragma once

#include "core/rig/rig.h"
#include "core/vat/shape.h"

namespace rigkiln {

struct Cloth;

/// How long cloth on a rig at rest is baked for, in seconds.
inline constexpr float restClothSeconds = 4;

/// What a bake will hold, as far as that is known before any vertex is posed: the rate is the settings' own, and the
/// range and the clips' bounds, loops and roots are still to be found.
struct BakePlan {
    BakeSettings settings;
    VatShape shape;
    std::vector<int> sourceClips;       ///< For each of the shape's clips, the rig's, or restPose.
    std::vector<int> meshes;            ///< Of the rig.
    std::shared_ptr<const Cloth> cloth; ///< Simulated into the frames, if set.
};

/// The meshes that the settings name, in the rig's order.
[[nodiscard]] Result<std::vector<int>> chooseMeshes(const Rig& rig, const BakeSettings& settings);

/// Plans the clips that the settings name. A rig with none fails, unless it has cloth to move at rest.
[[nodiscard]] Result<BakePlan> planBake(const Rig& rig, const BakeSettings& settings,
                                        std::shared_ptr<const Cloth> cloth = nullptr);

/// Plans the given clips, each an index or restPose, whichever the settings name.
[[nodiscard]] Result<BakePlan> planBake(const Rig& rig, const BakeSettings& settings, std::span<const int> clips,
                                        std::shared_ptr<const Cloth> cloth = nullptr);

/// Numbers the frames of the shape's clips at a rate for each, and lays them out on pages.
[[nodiscard]] Result<> layOut(VatShape& shape, std::span<const float> rates, const BakeSettings& settings);

} // namespace rigkiln
