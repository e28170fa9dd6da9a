#include "core/assets/formats/cache/particle_cache.h"

#include "core/assets/formats/cache/polygon_cache.h"
#include "core/assets/formats/finish.h"
#include "core/assets/rig/dynamic_mesh.h"
#include "core/assets/rig/pose.h"
#include "core/base/box.h"
#include "core/base/reject.h"
#include "core/base/text.h"

#include <numeric>
#include <set>
#include <unordered_map>

namespace rigkiln {
namespace {

/// The particles' ids, or their places in the list where the file's are missing or repeat.
std::vector<std::uint64_t> usableIds(const Particles& particles) {
    std::vector<std::uint64_t> ids = particles.ids;
    std::ranges::sort(ids);
    if (ids.size() == particles.positions.size() && std::ranges::adjacent_find(ids) == ids.end()) {
        return particles.ids;
    }
    return {std::from_range, std::views::iota(std::uint64_t{0}, std::uint64_t{particles.positions.size()})};
}

/// Gives each particle the lowest slot that was empty in the two samples before its birth. A bake needs one of those
/// for the last particle to shrink to, and the other for this one to grow from.
class SlotTable {
public:
    explicit SlotTable(const ParticleSeries& series) {
        std::unordered_map<std::uint64_t, std::uint32_t> alive;
        std::set<std::uint32_t> free;
        std::unordered_map<std::uint64_t, std::uint32_t> justDead;
        std::size_t mostAlive = 0;
        bool areOnlyCounted = true;
        bool anyDies = false;
        for (int index = 0; index < std::ssize(series.times); ++index) {
            stopIfCancelled();
            const Particles particles = series.read(index);
            const std::vector<std::uint64_t> ids = usableIds(particles);
            std::unordered_map<std::uint64_t, std::uint32_t> now;
            for (const std::uint64_t id : ids) {
                if (auto known = alive.extract(id)) {
                    now.insert(std::move(known));
                } else {
                    now[id] = free.empty() ? slotCount++ : free.extract(free.begin()).value();
                    lives_.push_back({id, index, now[id]});
                }
            }
            checkVertexCount(std::int64_t{4} * slotCount);
            anyDies |= !alive.empty();
            areOnlyCounted &= std::ranges::equal(ids, std::views::iota(0UZ, ids.size()));
            free.insert_range(std::views::values(justDead));
            justDead = std::exchange(alive, std::move(now));
            fullest = ids.size() > mostAlive ? index : fullest;
            mostAlive = std::max(mostAlive, ids.size());
            hasColours |= !particles.colours.empty();
            usualRadius_ = std::max(usualRadius_, boundsOf(particles.positions).longestSide() / 200);
        }
        std::ranges::sort(lives_);
        usualRadius_ = usualRadius_ > 0 ? usualRadius_ : 0.01f;
        isHeld_ = areOnlyCounted && anyDies;
    }

    [[nodiscard]] CacheSample inSlots(const Particles& particles, int index) const {
        constexpr float minRadius = 1e-7f; // A radius of 0 stands for an empty slot.
        CacheSample sample{.positions = std::vector<glm::vec3>(slotCount),
                           .colours = std::vector(hasColours ? slotCount : 0, glm::vec3(1)),
                           .radii = std::vector<float>(slotCount),
                           .isHeld = isHeld_};
        for (std::size_t i = 0; const std::uint64_t id : usableIds(particles)) {
            const auto later = std::ranges::upper_bound(lives_, Life{id, index, ~0U});
            if (later == lives_.begin() || later[-1].id != id) {
                reject("it changed while it was being read");
            }
            const std::uint32_t slot = later[-1].slot;
            sample.positions[slot] = particles.positions[i];
            sample.radii[slot] =
                std::max(i < particles.radii.size() ? std::abs(particles.radii[i]) : usualRadius_, minRadius);
            if (hasColours && i < particles.colours.size()) {
                sample.colours[slot] = particles.colours[i];
            }
            ++i;
        }
        return sample;
    }

    std::uint32_t slotCount = 0;
    int fullest = 0; ///< The sample that has most particles.
    bool hasColours = false;

private:
    struct Life {
        std::uint64_t id = 0;
        int birth = 0;
        std::uint32_t slot = 0;
        auto operator<=>(const Life&) const = default;
    };

    std::vector<Life> lives_;
    float usualRadius_ = 0;
    /// Some programs number the living anew in each frame. After a death such ids say nothing of which is which.
    bool isHeld_ = false;
};

Mesh withUnitRadius(Mesh shape) {
    const glm::vec3 mean =
        std::ranges::fold_left(shape.positions, glm::vec3(0), std::plus()) / static_cast<float>(shape.positions.size());
    float radius = 1e-20f;
    for (glm::vec3& position : shape.positions) {
        radius = std::max(radius, glm::length(position -= mean));
    }
    std::ranges::for_each(shape.positions, [radius](glm::vec3& position) { position /= radius; });
    return shape;
}

} // namespace

void addParticleCache(Rig& rig, Clip& clip, const ParticleSeries& series) {
    const auto slots = std::make_shared<const SlotTable>(series);
    if (slots->slotCount == 0) {
        return;
    }
    const auto read = [slots, read = series.read](int index) {
        return std::vector{slots->inSlots(read(index), index)};
    };
    if (series.times.size() > 1) {
        clip.caches.push_back(
            {static_cast<int>(rig.meshes.size()),
             std::make_shared<VertexCache>(series.times, VertexCache::Source{series.file, read, series.digest}), 0,
             slots->hasColours});
    }
    Mesh mesh{.name = series.name,
              .node = static_cast<int>(rig.nodes.size()),
              .material = cacheMaterial(rig, "", slots->hasColours)};
    const bool isSprite = series.areSprites || slots->slotCount > maxVertices / ballShape().positions.size();
    setParticles(mesh, {isSprite ? spriteShape() : ballShape(), isSprite, read(slots->fullest)[0]});
    rig.nodes.push_back({.name = series.name});
    rig.meshes.push_back(std::move(mesh));
}

Result<> shapeParticles(Rig& rig, std::optional<Mesh> shape, bool isSprite) {
    auto meshes = rig.meshes | std::views::filter([](const Mesh& mesh) { return mesh.particles != nullptr; });
    if (meshes.empty()) {
        return shape ? fail("\"{}\" has no particles to give a shape", rig.name) : Result<>();
    }
    shape = shape && !isSprite ? withUnitRadius(*shape) : shape;
    const std::vector<glm::mat4> world = worldMatrices(rig, restPose, 0);
    for (Mesh& mesh : meshes) {
        ParticleShape own = shape ? ParticleShape{*shape, isSprite, mesh.particles->rest} : *mesh.particles;
        const std::int64_t count = std::ssize(own.rest.radii) * own.unit.vertexCount();
        if (rig.vertexCount() - mesh.vertexCount() + count > maxVertices) {
            return fail("{} of {} each are over the limit of {}; choose sprites, or a simpler mesh",
                        counted(std::ssize(own.rest.radii), "particle"),
                        counted(own.unit.vertexCount(), "vertex", "vertices"), grouped(maxVertices));
        }
        const glm::quat back = glm::conjugate(decompose(world[mesh.node]).rotation);
        for (auto [position, normal] : std::views::zip(own.unit.positions, own.unit.normals)) {
            std::tie(position, normal) = std::pair(back * position, back * normal);
        }
        setParticles(mesh, std::move(own));
    }
    return {};
}

} // namespace rigkiln
