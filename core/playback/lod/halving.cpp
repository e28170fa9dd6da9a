#include "core/playback/lod/halving.h"

#include "core/base/spread.h"
#include "core/base/views.h"
#include "core/playback/lod/surface_distance.h"

#include <set>

// A simplifier's error is a mean distance to planes, and a limb or a blade can shrink along its length at almost no
// such cost. So each level is measured, the vertices that it has left furthest behind are locked, and it is made again.
namespace rigkiln {
namespace {

std::size_t triangleCountOf(const MeshTriangles& triangles) {
    return std::ranges::fold_left(std::views::transform(triangles, std::ranges::size), 0UZ, std::plus()) / 3;
}

/// The triangles of all meshes, with their vertices numbered through. Twins become one vertex.
std::vector<std::uint32_t> numberedThrough(const MeshTriangles& triangles, const PlayedPositions& played) {
    std::vector<std::uint32_t> indices;
    for (const auto& [own, start] : std::views::zip(triangles, played.starts)) {
        indices.append_range(
            std::views::transform(own, [&](std::uint32_t index) { return played.twins[start + index]; }));
    }
    return indices;
}

/// Makes one level from a finer one.
class LevelSearch {
public:
    LevelSearch(Simplifier simplifier, const PlayedPositions& played, const MeshTriangles& source,
                std::size_t maxTriangles)
        : simplifier_(std::move(simplifier)), played_(played), source_(source), maxTriangles_(maxTriangles),
          vertices_(numberedThrough(source, played)) {
        std::ranges::sort(vertices_);
        vertices_.erase(std::ranges::unique(vertices_).begin(), vertices_.end());
    }

    /// Returns no triangles if the source cannot be simplified that far.
    MeshTriangles run() {
        constexpr int maxRounds = 8;
        const float harmless = simplifier_.size() / 100; // Under this distance, no part that shows is missing.
        MeshTriangles best;
        float least = INFINITY;
        for (int round = 0; round < maxRounds && least > harmless; ++round) {
            MeshTriangles level =
                round == 0 ? finestThatFits(-14, 2, 9) : finestThatFits(logError_ - 0.5f, logError_ + 1.5f, 5);
            if (triangleCountOf(level) == 0) {
                break;
            }
            const std::vector<float> distances = distancesTo(level);
            if (const float worst = std::ranges::max(distances); worst < least) {
                std::tie(best, least) = std::pair(std::move(level), worst);
            }
            lockFurthest(distances);
        }
        return best;
    }

private:
    /// Searches by bisection for the least error that leaves few enough triangles, between two powers of 2.
    MeshTriangles finestThatFits(float low, float high, int steps) {
        MeshTriangles found;
        for (int step = 0; step < steps; ++step) {
            const float middle = (low + high) / 2;
            if (MeshTriangles level = simplifier_.simplify(source_, std::exp2(middle));
                triangleCountOf(level) <= maxTriangles_) {
                found = std::move(level);
                high = logError_ = middle;
            } else {
                low = middle;
            }
        }
        return found;
    }

    /// How far each of the source's vertices is from a level, at worst in a few frames.
    [[nodiscard]] std::vector<float> distancesTo(const MeshTriangles& level) const {
        SurfaceDistance surface(numberedThrough(level, played_), played_.frames[0]);
        std::vector<float> distances(vertices_.size());
        for (const std::uint32_t frame : spreadOver(std::ssize(played_.frames), 8)) {
            const std::vector<glm::vec3>& at = played_.frames[frame];
            const std::vector points(
                std::from_range, std::views::transform(vertices_, [&](std::uint32_t vertex) { return at[vertex]; }));
            surface.raiseToDistances(points, at, distances);
        }
        return distances;
    }

    /// Locks one more vertex in each place where the level falls well short. One may not be enough, since a locked
    /// vertex can still lose all its triangles.
    void lockFurthest(std::span<const float> distances) {
        const float threshold = 0.6f * std::ranges::max(distances);
        std::vector<std::pair<float, std::uint32_t>> missed;
        for (const auto [distance, vertex] : std::views::zip(distances, vertices_)) {
            if (distance > threshold && !locked_.contains(vertex)) {
                missed.emplace_back(distance, vertex);
            }
        }
        const std::vector<glm::vec3>& at = played_.frames[0];
        while (!missed.empty()) {
            const float distance = std::ranges::max(missed).first;
            const std::uint32_t vertex = std::ranges::max(missed).second;
            const auto mesh = std::ranges::upper_bound(played_.starts, vertex) - played_.starts.begin() - 1;
            simplifier_.lock(mesh, vertex - played_.starts[mesh]);
            locked_.insert(vertex);
            std::erase_if(missed, [&](const std::pair<float, std::uint32_t>& other) {
                return glm::distance(at[other.second], at[vertex]) <= distance;
            });
        }
    }

    Simplifier simplifier_;
    const PlayedPositions& played_;
    const MeshTriangles& source_;
    std::size_t maxTriangles_;
    std::vector<std::uint32_t> vertices_; ///< Those that the source uses, numbered through.
    std::set<std::uint32_t> locked_;
    float logError_ = 0; ///< The base-2 logarithm of the error that last gave few enough triangles.
};

} // namespace

std::vector<MeshTriangles> halvedLevels(std::span<const Mesh> meshes, const PlayedPositions& played, int count) {
    const Simplifier simplifier(meshes, played, Keeps::Attributes);
    std::vector<MeshTriangles> levels{simplifier.fullDetail()};
    while (std::ssize(levels) <= count && simplifier.size() > 0) {
        // The simplifier knows only the triangles that it is given, so errors add up from level to level. Going back
        // three levels is nearly as good as starting from the full meshes, and much quicker for dense ones.
        const MeshTriangles& source = levels[std::max(levels.size(), 3UZ) - 3];
        MeshTriangles level = LevelSearch(simplifier, played, source, triangleCountOf(levels.back()) / 2).run();
        if (level.empty()) {
            break;
        }
        levels.push_back(std::move(level));
    }
    levels.erase(levels.begin());
    return levels;
}

} // namespace rigkiln
