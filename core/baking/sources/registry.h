#pragma once

#include "core/baking/sources/animation_source.h"

namespace rigkiln {

struct Cloth;

/// What was loaded to be baked. The rig must outlive it.
struct BakeInput {
    BakeInput(const Rig& loadedRig, std::shared_ptr<const Cloth> loadedCloth = nullptr)
        : rig(&loadedRig), cloth(std::move(loadedCloth)) {}

    const Rig* rig;
    std::shared_ptr<const Cloth> cloth; ///< It is simulated into the frames, if it is set.
};

/// Chooses the kind of source that an input needs. `meshes` are indices into its rig's, in order. Switch::Auto gives it
/// tangents if one of them has a normal map.
[[nodiscard]] Result<std::shared_ptr<const AnimationSource>> openSource(const BakeInput& input,
                                                                        std::span<const int> meshes, Switch tangents);

} // namespace rigkiln
