#include "core/baking/sources/registry.h"

#include "core/baking/sources/cloth_source.h"

namespace rigkiln {

Result<std::shared_ptr<const AnimationSource>> openSource(const BakeInput& input, std::span<const int> meshes,
                                                          Switch tangents) {
    const Rig& rig = *input.rig;
    const auto hasNormalMap = [&](int mesh) { return rig.materials[rig.meshes[mesh].material].normalTexture >= 0; };
    const bool withTangents =
        tangents == Switch::Auto ? std::ranges::any_of(meshes, hasNormalMap) : tangents == Switch::On;
    if (input.cloth) {
        return openClothSource(rig, meshes, withTangents, input.cloth);
    }
    return std::make_shared<RigSource>(rig, meshes, withTangents);
}

} // namespace rigkiln
