#pragma once

#include "core/base/ownership.h"
#include "core/rig/mip_chain.h"
#include "core/scene/scene.h"
#include "core/vat/vat.h"

namespace rigkiln {

/// What a scene's source and animation files hold.
struct Asset {
    std::shared_ptr<const Rig> rig; ///< For a bake, its rest mesh.
    std::shared_ptr<const Vat> vat; ///< Only for a bake.
    std::vector<std::string> clipLabels;
    std::vector<float> clipDurations;  ///< Seconds.
    std::vector<Path> foundAnimations; ///< Clip files that lay beside the source, where the scene named none.

    InputFiles inputs; ///< Every file that was read or referred to.

    /// The index of the scene's clip, or restPose.
    [[nodiscard]] Result<int> clipOf(const Scene& scene) const;
};

[[nodiscard]] Result<Asset> loadAsset(const Scene& scene);
[[nodiscard]] Asset assetOf(Rig rig);

/// What drawing a rig takes beyond the rig, and baking it does not.
struct Look {
    std::shared_ptr<const std::vector<MipChain>> textures;
    std::vector<Finding> findings; ///< The rig's, then textures that could not be decoded.
    Box restBounds;
};

[[nodiscard]] Look prepareLook(const Rig& rig);

/// The box around the rig at rest, or in its first clip if at rest it has no size.
[[nodiscard]] Box restBoundsOf(const Rig& rig);

} // namespace rigkiln
