#pragma once

#include "core/assets/rig/mip_chain.h"
#include "core/base/ownership.h"
#include "core/base/progress.h"
#include "core/documents/project/scene.h"
#include "core/playback/vat/vat.h"

namespace rigkiln {

/// What a scene's source and animation files hold.
struct Asset {
    std::shared_ptr<const Rig> rig; ///< The rig, or for a bake, its rest mesh.
    std::shared_ptr<const Vat> vat; ///< The bake; null unless the source is one.
    std::vector<std::string> clipLabels;
    std::vector<float> clipDurations;  ///< The duration of each clip, in seconds.
    std::vector<Path> foundAnimations; ///< Clip files that lay beside the source, where the scene named none.

    InputFiles inputs; ///< Every file that was read or referred to.

    /// A bake of ours is not baked again. Another program's is, since its rig has its frames as caches.
    [[nodiscard]] bool canBeBaked() const { return !vat || rig->hasCaches(); }
    /// The index of the scene's clip, or restPose.
    [[nodiscard]] Result<int> clipOf(const Scene& scene) const;
};

/// The scene for a SOURCE as the user gives it: a project is read, and anything else is shown with defaults.
[[nodiscard]] Result<Scene> sceneFor(const std::string& source);

/// Reads the scene's files. It stops soon after `progress` cancels it.
[[nodiscard]] Result<Asset> loadAsset(const Scene& scene, const Progress& progress = {});
[[nodiscard]] Asset assetOf(Rig rig);

/// What drawing a rig takes beyond the rig, and baking it does not.
struct RenderAssets {
    std::shared_ptr<const std::vector<MipChain>> textures;
    std::vector<Finding> findings; ///< The rig's findings, then those of undecodable textures.
    Box restBounds;
};

[[nodiscard]] RenderAssets prepareRenderAssets(const Rig& rig);

/// The box around the rig at rest, or in its first clip if at rest it has no size.
[[nodiscard]] Box restBoundsOf(const Rig& rig);

} // namespace rigkiln
