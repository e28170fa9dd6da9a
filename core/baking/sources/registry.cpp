#include "core/baking/sources/registry.h"

#include "core/assets/cloth/cloth.h"
#include "core/assets/rig/tangents.h"
#include "core/baking/sources/cache_source.h"
#include "core/baking/sources/cloth_source.h"

namespace rigkiln {

namespace {

Result<std::shared_ptr<const AnimationSource>> openAsItIs(const Rig& rig, std::span<const int> meshes, bool tangents,
                                                          const std::shared_ptr<const Cloth>& cloth) {
    if (cloth) {
        return openClothSource(rig, meshes, tangents, cloth);
    }
    if (rig.hasCaches()) {
        return std::make_shared<CacheSource>(rig, meshes, tangents);
    }
    return std::make_shared<RigSource>(rig, meshes, tangents);
}

} // namespace

Result<std::shared_ptr<const AnimationSource>> openSource(const BakeInput& input, std::span<const int> meshes,
                                                          Switch tangents) {
    const Rig& rig = *input.rig;
    const auto hasNormalMap = [&](int mesh) { return rig.materials[rig.meshes[mesh].material].normalTexture >= 0; };
    const bool withTangents =
        tangents == Switch::Auto ? std::ranges::any_of(meshes, hasNormalMap) : tangents == Switch::On;
    if (!withTangents) {
        return openAsItIs(rig, meshes, false, input.cloth);
    }
    // The source is of a copy of the rig, which lives as long as it does. Cloth and caches are bound to the vertices
    // that it has.
    const auto both = std::make_shared<std::pair<Rig, std::shared_ptr<const AnimationSource>>>(rig, nullptr);
    for (const int mesh : meshes) {
        if (!rig.hasCaches() && (!input.cloth || !std::ranges::contains(input.cloth->meshes, mesh, &ClothMesh::mesh))) {
            splitForTangents(both->first.meshes[mesh]);
        }
    }
    RK_TRY(source, openAsItIs(both->first, meshes, true, input.cloth));
    both->second = source;
    return std::shared_ptr<const AnimationSource>(both, source.get());
}

} // namespace rigkiln
