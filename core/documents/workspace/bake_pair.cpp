#include "core/documents/workspace/bake_pair.h"

#include "core/baking/bake/in_memory.h"

namespace rigkiln {
namespace {

std::shared_ptr<const Rig> asGhost(Rig mesh, float depth) {
    for (Material& material : mesh.materials) {
        // The ghost lies just under the surface, so its back would cover the back of a sheet such as a cape.
        material = {.baseColour = {0.2f, 0.45f, 0.6f, 1}, .emissive = {0.15f, 0.45f, 0.7f}, .roughness = 1};
    }
    for (Mesh& part : mesh.meshes) {
        part.colours.clear();
        for (auto [position, normal] : std::views::zip(part.positions, part.normals)) {
            position -= depth * normal;
        }
    }
    return std::make_shared<Rig>(std::move(mesh));
}

} // namespace

Result<std::shared_ptr<const CrowdCharacter>> makeRigCharacter(const CharacterRequest& wanted, bool isGhost) {
    const Rig& rig = *wanted.asset.rig;
    const Box rest = boundsOf(deformRig(rig, evaluatePose(rig)));
    const float usualError = std::max({Budget::usualFraction * rest.longestSide(), 1e-4f * rest.reach(), 1e-6f});
    const BakeSettings& own = wanted.bake;
    const BakeSettings exact{.maxSize = maxTextureSize,
                             .meshes = own.meshes,
                             .ranges = own.ranges,
                             .loop = own.loop,
                             .clipLoops = own.clipLoops,
                             .closeLoops = own.closeLoops,
                             .rootMotion = own.rootMotion,
                             .rootJoint = own.rootJoint,
                             .budget = {.maxError = usualError / 10}};
    RK_TRY(vat, bakeInMemory({rig, wanted.cloth}, exact, wanted.clips, wanted.progress));
    if (isGhost) {
        vat.mesh = asGhost(*vat.mesh, 1.5f * usualError);
    }
    return makeCrowdCharacter({std::make_shared<Vat>(std::move(vat)), {0}, wanted.textures}, false);
}

Crowd placePair(const CrowdAssets& crowdAssets, float spacing) {
    // Each has a group of its own, and so a half of the crowd.
    const std::vector durations{crowdAssets.characters[0]->clip(0).duration};
    const std::array specs{CharacterSpec{.durations = durations, .role = {"bake"}},
                           CharacterSpec{.durations = durations, .role = {"rig"}}};
    return placeCrowd({.count = 2, .spacing = 1, .phaseSpread = 0}, specs, spacing);
}

} // namespace rigkiln
