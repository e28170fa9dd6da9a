#include "core/baking/measure/shown_points.h"

#include "core/baking/sources/world_points.h"
#include "core/base/maths.h"
#include "core/base/parallel.h"
#include "core/base/point_finder.h"

namespace rigkiln {
namespace {

float furthestFrom(std::span<const glm::vec3> points, std::span<const glm::vec3> others) {
    const PointFinder finder(others);
    float worst = 0;
    for (const glm::vec3& point : points) {
        const std::optional<std::size_t> nearest = finder.nearest(point, INFINITY);
        worst = std::max(worst, nearest ? glm::distance(point, others[*nearest]) : INFINITY);
    }
    return worst;
}

} // namespace

PosedMesh posedVerticesOf(const AnimationSource& source, const Instant& instant) {
    FrameBlock block;
    source.sample({&instant, 1}, block, 0);
    PosedMesh posed;
    for (std::size_t i = 0; i < source.vertexCount(); ++i) {
        const glm::vec3 normal = source.rest(1).at(i) + glm::vec3(block.texel(1, 0, i));
        posed.positions.push_back(source.rest(0).at(i) + glm::vec3(block.texel(0, 0, i)));
        posed.normals.push_back(glm::length(normal) > 1e-5f ? glm::normalize(normal) : glm::vec3(0));
    }
    return posed;
}

Result<ShownClip::Points> ShownClip::pointsAt(float time) const {
    RK_TRY(skeleton, source->skeleton());
    const Instant instant{&section, time};
    const PosedMesh posed = posedVerticesOf(*source, instant);
    Points points;
    const auto add = [&](glm::vec3 place, bool isShown) {
        points.all.push_back(place);
        points.shown.insert(points.shown.end(), isShown ? 1 : 0, place);
    };
    for (int first = 0; const int index : skeleton.meshes) {
        const Mesh& mesh = skeleton.rig->meshes[index];
        if (mesh.particles && particlesAreCentres) {
            RK_TRY(slots, worldPointsOf(*skeleton.rig, index, instant));
            for (const auto& [centre, radius] : std::views::zip(slots.positions, slots.radii)) {
                add(centre, radius > 0);
            }
        } else {
            for (const int vertex : std::views::iota(first, first + mesh.vertexCount())) {
                add(posed.positions[vertex], posed.normals[vertex] != glm::vec3(0));
            }
        }
        first += mesh.vertexCount();
    }
    if (!std::ranges::all_of(points.all, isFinite<3>)) {
        return fail("\"{}\" has a position that is not a finite number at {:.3f} s", source->name(), time);
    }
    return points;
}

Result<float> distanceBetween(const ShownClip& a, const ShownClip& b, std::span<const float> times,
                              const Progress& progress) {
    std::vector<float> distances(times.size());
    Tally tally(progress, times.size());
    RK_CHECK(parallelTry(times.size(), [&](std::size_t i) -> Result<> {
        RK_TRY(first, a.pointsAt(times[i]));
        RK_TRY(second, b.pointsAt(times[i]));
        distances[i] = std::max(furthestFrom(first.shown, second.all), furthestFrom(second.shown, first.all));
        return tally.add();
    }));
    RK_CHECK(a.source->prepare({}, {}));
    RK_CHECK(b.source->prepare({}, {}));
    return std::ranges::fold_left(distances, 0.0f, std::ranges::max);
}

Result<std::shared_ptr<const AnimationSource>> openWhole(const BakeInput& input) {
    return openSource(input,
                      std::vector(std::from_range, std::views::iota(0, static_cast<int>(input.rig->meshes.size()))),
                      Switch::Off);
}

} // namespace rigkiln
