#include "core/playback/crowd/over_surface.h"

#include "core/base/maths.h"
#include "core/playback/crowd/dice.h"
#include "core/playback/crowd/point_grid.h"

#include <algorithm>

// Poisson-disc sampling by dart throwing (Cook, 1986), with the disc relaxed until the count is reached (McCool and
// Fiume, 1992).
namespace rigkiln {

namespace {

class Darts {
public:
    Darts(const Terrain& terrain, const SurfaceRequest& request) : terrain_(terrain), request_(request) {
        double sum = 0;
        for (int i = 0; i < std::ssize(terrain.triangles()); ++i) {
            sum += terrain.isLevelEnough(i) ? std::abs(Terrain::footprint(terrain.triangles()[i])) / 2 : 0;
            areas_.push_back(sum);
        }
    }

    /// The area of all level faces, seen from above, whether they are on top or not.
    [[nodiscard]] double area() const { return areas_.empty() ? 0 : areas_.back(); }

    /// A point that is as likely to be anywhere on those faces as anywhere else.
    [[nodiscard]] glm::vec3 next() {
        const Dice dice(~request_.seed, thrown_++);
        const auto index = std::ranges::upper_bound(areas_, dice.fraction(Dice::Character) * area()) - areas_.begin();
        const glm::mat3& triangle = terrain_.triangles()[index];
        glm::vec2 way(dice.fraction(Dice::Place), dice.fraction(Dice::Turn));
        way = way.x + way.y > 1 ? 1.0f - way : way;
        return triangle[0] + (triangle[1] - triangle[0]) * way.x + (triangle[2] - triangle[0]) * way.y;
    }

    [[nodiscard]] bool suits(glm::vec3 point) const {
        return isUnderfoot(fromAbove(point), point.y, 0.005f * request_.height) && hasFooting(point) &&
               (request_.walked == nullptr || hasCircle(fromAbove(point)));
    }

private:
    [[nodiscard]] bool isUnderfoot(glm::vec2 point, float height, float tolerance) const {
        const std::optional<Terrain::Hit> hit = terrain_.top(point);
        return hit && std::abs(hit->height - height) <= tolerance;
    }

    /// Whether the ground goes on all around the feet, with no drop and no wall.
    [[nodiscard]] bool hasFooting(glm::vec3 point) const {
        const float reach = 0.1f * request_.height;
        return std::ranges::all_of(std::views::iota(0U, 8U), [&](Turns eighth) {
            return isUnderfoot(fromAbove(point) + reach * cosineAndSine(eighth << 29), point.y,
                               Terrain::maxSlope * reach);
        });
    }

    /// Whether a circle stays on the mesh, with no step or steep slope, where the sampled heights are true to it.
    [[nodiscard]] bool hasCircle(glm::vec2 centre) const {
        const float cell = 1 / request_.walked->nodesPerUnit;
        const float length = 2 * pi * request_.walkRadius;
        const int steps = std::clamp(static_cast<int>(length / cell), 16, 256);
        const float tolerance = std::max(0.02f * request_.height, 0.05f * cell);
        float before = 0;
        for (int step = 0; step <= steps; ++step) {
            const glm::vec2 point =
                centre + request_.walkRadius * cosineAndSine(toTurns(static_cast<double>(step) / steps));
            const float height = request_.walked->at(point);
            if (!isUnderfoot(point, height, tolerance) ||
                (step > 0 && std::abs(height - before) > Terrain::maxSlope * length / static_cast<float>(steps))) {
                return false;
            }
            before = height;
        }
        return true;
    }

    const Terrain& terrain_;
    const SurfaceRequest& request_;
    std::vector<double> areas_; ///< The level area of the triangles up to each one.
    int thrown_ = 0;
};

} // namespace

std::vector<PlacedInstance> placeOverSurface(const Terrain& terrain, const SurfaceRequest& request) {
    std::vector<PlacedInstance> placed;
    Darts darts(terrain, request);
    if (!(darts.area() > 0)) {
        return placed;
    }
    constexpr int trials = 2048;
    int suitable = 1;
    for (int trial = 0; trial < trials; ++trial) {
        suitable += darts.suits(darts.next()) ? 1 : 0;
    }
    // Ten darts for each instance fill an area to about 0.55 instances for each square of the gap.
    const double usable = darts.area() * suitable / trials;
    float gap = std::max(request.minGap, static_cast<float>(std::sqrt(0.6 * usable / request.count)));
    PointGrid grid(gap, request.count);
    for (bool isLast = false; !isLast && std::ssize(placed) < request.count;
         gap = std::max(0.9f * gap, request.minGap)) {
        isLast = gap == request.minGap;
        const double wanted = (isLast ? 40 : 4) * darts.area() / (double{gap} * gap);
        const auto throws = static_cast<int>(std::clamp(wanted, 2000.0, 20.0 * request.count + 1e6));
        for (int i = 0; i < throws && std::ssize(placed) < request.count; ++i) {
            if (const glm::vec3 point = darts.next(); !grid.anyWithin(fromAbove(point), gap) && darts.suits(point)) {
                grid.add(fromAbove(point));
                placed.push_back({point});
            }
        }
        isLast |= placed.empty(); // A smaller gap would find no place either.
    }
    return placed;
}

} // namespace rigkiln
