#include "core/documents/workspace/bake_pair.h"

#include "core/assets/rig/dynamic_mesh.h"
#include "core/baking/bake/in_memory.h"
#include "core/baking/measure/shown_points.h"
#include "core/base/reject.h"

namespace rigkiln {
namespace {

/// One part of a cache, with its surface sunk or its particles shrunk by `depth`, in the cache's own units.
std::shared_ptr<const VertexCache> sunkCache(const CacheChannel& channel, float depth) {
    const auto read = [cache = channel.cache, part = channel.part, depth](int index) {
        CacheSample sample = *orReject(cache->sample(index, part));
        for (auto [position, normal] : std::views::zip(sample.positions, sample.normals)) {
            position -= depth * normal;
        }
        for (float& radius : sample.radii) {
            radius = std::max(radius - 2 * depth,
                              radius / 100); // A particle's faces are nearer its centre than its corners.
        }
        return std::vector{std::move(sample)};
    };
    const auto digest = [cache = channel.cache, depth] { return formatted("{} sunk by {}", cache->digest(), depth); };
    return std::make_shared<VertexCache>(std::vector(std::from_range, channel.cache->times()),
                                         VertexCache::Source{"the ghost", read, digest});
}

/// A bake places particles and changing triangles by its frames alone, so they must be sunk before they are baked.
Rig withSunkDynamicMeshes(Rig rig, float depth) {
    for (int clip = 0; clip < std::ssize(rig.clips); ++clip) {
        const std::vector<glm::mat4> world = worldMatrices(rig, clip, 0);
        for (CacheChannel& channel : rig.clips[clip].caches) {
            if (const Mesh& mesh = rig.meshes[channel.mesh]; mesh.isDynamic()) {
                const float scale = glm::length(world[mesh.node][0]);
                channel.cache = sunkCache(channel, scale > 0 ? depth / scale : 0);
                channel.part = 0;
            }
        }
    }
    return rig;
}

std::shared_ptr<const Rig> asGhost(Rig mesh, const Rig& source, float depth) {
    for (Material& material : mesh.materials) {
        // The ghost lies just under the surface, so its back would cover the back of a sheet such as a cape.
        material = {.baseColour = {0.2f, 0.45f, 0.6f, 1}, .emissive = {0.15f, 0.45f, 0.7f}, .roughness = 1};
    }
    for (Mesh& part : mesh.meshes) {
        part.colours.clear();
        float inwards = depth;
        // A sprite has no inside to shrink into, so it steps back from the viewer. Its vertices are in units of its
        // radius.
        if (const auto own = std::ranges::find(source.meshes, part.name, &Mesh::name);
            own != source.meshes.end() && own->particles) {
            const float largest = std::ranges::fold_left(own->particles->rest.radii, 2 * depth, std::ranges::max);
            inwards = own->particles->isSprite ? 2 * depth / largest : 0;
        }
        for (auto [position, normal] : std::views::zip(part.positions, part.normals)) {
            position -= inwards * normal;
        }
    }
    return std::make_shared<Rig>(std::move(mesh));
}

} // namespace

Result<std::shared_ptr<const CrowdCharacter>> makeRigCharacter(const CharacterRequest& wanted, bool isGhost) {
    const Rig& rig = *wanted.asset.rig;
    const Box rest = boundsOf(deformRig(rig, evaluatePose(rig)));
    float size = rest.longestSide();
    if (rig.hasCaches()) { // A cache's budget goes by its size in motion.
        RK_TRY(source, openWhole(rig));
        RK_CHECK(source->prepare(wanted.clips, partOf(wanted.progress, 0, 0)));
        size = std::max(size, source->sizeInMotion(wanted.clips));
    }
    const float usualError = std::max({Budget::usualFraction * size, 1e-4f * rest.reach(), 1e-6f});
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
    const float depth = 1.5f * usualError;
    const std::optional<Rig> sunk =
        isGhost && rig.hasCaches() ? std::optional(withSunkDynamicMeshes(rig, depth)) : std::nullopt;
    RK_TRY(vat, bakeInMemory({sunk ? *sunk : rig, wanted.cloth}, exact, wanted.clips, wanted.progress));
    if (isGhost) {
        vat.mesh = asGhost(*vat.mesh, rig, depth);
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
