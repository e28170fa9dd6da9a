#include "core/baking/sources/world_points.h"

#include "core/assets/rig/dynamic_mesh.h"
#include "core/baking/sources/clip_sampler.h"
#include "core/base/maths.h"

namespace rigkiln {
namespace {

Result<CacheSample> ownPointsOf(const Rig& rig, int index, const Instant& instant) {
    const int clip = instant.section->clip;
    for (const CacheChannel& channel : clip == restPose ? std::span<const CacheChannel>() : rig.clips[clip].caches) {
        if (channel.mesh == index) {
            return channel.pointsAt(instant.section->start() + instant.time).transform([](const auto& points) {
                return *points;
            });
        }
    }
    const Mesh& mesh = rig.meshes[index];
    return mesh.particles ? mesh.particles->rest
                          : CacheSample{mesh.positions, mesh.normals, mesh.colours, {}, mesh.indices};
}

} // namespace

Result<CacheSample> worldPointsOf(const Rig& rig, int mesh, const Instant& instant) {
    RK_TRY(points, ownPointsOf(rig, mesh, instant));
    const glm::mat4 toWorld = ClipSampler(rig, *instant.section).world(instant.time)[rig.meshes[mesh].node];
    if (glm::mat3(toWorld) == glm::mat3(0) && points.radii.empty()) {
        return CacheSample();
    }
    const float scale = std::cbrt(std::abs(glm::determinant(toWorld)));
    std::ranges::for_each(points.positions, [&](glm::vec3& position) { position = transformPoint(toWorld, position); });
    std::ranges::for_each(points.normals,
                          [turn = normalMatrix(toWorld)](glm::vec3& normal) { normal = unitOr(turn * normal); });
    std::ranges::for_each(points.radii, [scale](float& radius) { radius *= scale; });
    points.colours.resize(rig.meshes[mesh].colours.empty() ? 0 : points.positions.size(), glm::vec3(1));
    return std::move(points);
}

Mesh unitParticleOf(const Rig& rig, const Mesh& mesh) {
    Mesh unit = mesh.particles->unit;
    const glm::quat turn = decompose(worldMatrices(rig, restPose, 0)[mesh.node]).rotation;
    for (auto [position, normal] : std::views::zip(unit.positions, unit.normals)) {
        std::tie(position, normal) = std::pair(turn * position, turn * normal);
    }
    return unit;
}

} // namespace rigkiln
