#include "core/playback/reference/ties.h"

#include "core/base/parallel.h"
#include "core/playback/frame/capture.h"

#include <atomic>

namespace rigkiln::reference {

namespace {

constexpr double tieDistance = 1.0 / subpixels;

class EdgeWalker {
public:
    EdgeWalker(const Target& target, const Visibility& seen, std::vector<std::uint8_t>& ties)
        : size_(target.size), seen_(seen), ties_(ties) {}

    /// Projects a point to pixels and depth, unsnapped, with pixel centres at whole numbers.
    [[nodiscard]] glm::dvec3 project(const glm::dvec4& clip) const {
        return {(1 + clip.x / clip.w) * 0.5 * size_.x - 0.5, (1 - clip.y / clip.w) * 0.5 * size_.y - 0.5,
                clip.z / clip.w};
    }

    /// Walks an edge that may cross the near plane.
    void walkClipped(glm::dvec4 a, glm::dvec4 b, TriangleId id) const {
        if (a.z < b.z) {
            std::swap(a, b);
        }
        if (a.z > 0) {
            walk(project(a), project(b.z < 0 ? glm::mix(a, b, a.z / (a.z - b.z)) : b), id);
        }
    }

    /// Steps along the edge's longer axis, where only the nearest centre across it can be close enough.
    void walk(glm::dvec3 a, glm::dvec3 b, TriangleId id) const {
        const int along = std::abs(b.x - a.x) >= std::abs(b.y - a.y) ? 0 : 1;
        const double first = std::max(std::ceil(std::min(a[along], b[along]) - tieDistance), 0.0);
        const double last = std::min(std::max(a[along], b[along]) + tieDistance, size_[along] - 1.0);
        if (!(first <= last) || a[along] == b[along]) {
            return;
        }
        const glm::dvec2 edge = b - a;
        for (auto step = static_cast<int>(first); step <= last; ++step) {
            const glm::dvec2 centre = glm::roundEven(glm::dvec2(a) + edge * ((step - a[along]) / edge[along]));
            const double fraction = glm::clamp(glm::dot(centre - glm::dvec2(a), edge) / glm::dot(edge, edge), 0.0, 1.0);
            const glm::dvec3 nearest = glm::mix(a, b, fraction);
            if (glm::distance(glm::dvec2(nearest), centre) <= tieDistance && centre[1 - along] >= 0 &&
                centre[1 - along] < size_[1 - along]) {
                mark(centre, nearest.z, id);
            }
        }
    }

private:
    void mark(glm::ivec2 pixel, double depth, TriangleId id) const {

        const std::size_t at = static_cast<std::size_t>(pixel.y) * size_.x + pixel.x;
        if (seen_.triangles[at] == id || depth <= seen_.depths[at] + depthRounding) {
            std::atomic_ref(ties_[at]).store(tie::onEdge, std::memory_order_relaxed);
        }
    }

    glm::ivec2 size_;
    const Visibility& seen_;
    std::vector<std::uint8_t>& ties_;
};

} // namespace

std::vector<std::uint8_t> findEdgeTies(const Geometry& geometry, const Target& target, const Visibility& seen) {
    std::vector<std::uint8_t> ties(seen.triangles.size());
    const EdgeWalker walker(target, seen, ties);
    const glm::dmat4 toClip = target.toClip;
    parallelEach(geometry.drawCount(), [&](std::size_t index) {
        const auto draw = static_cast<std::uint32_t>(index);
        const Draw own = geometry.draw(draw);
        std::vector<glm::vec3> positions(own.pointCount);
        own.positions(0, positions);
        const auto clip = [&](std::uint32_t vertex) { return toClip * glm::dvec4(positions[vertex], 1); };
        std::vector<std::optional<glm::dvec3>> projected(positions.size());
        for (std::uint32_t i = 0; i < projected.size(); ++i) {
            if (const glm::dvec4 point = clip(i); point.z > 0) {
                projected[i] = walker.project(point);
            }
        }
        for (std::uint32_t i = 0; i < own.corners.size(); ++i) {
            const std::uint32_t from = own.corners[i];
            const std::uint32_t to = own.corners[i % 3 == 2 ? i - 2 : i + 1];
            if (projected[from] && projected[to]) {
                walker.walk(*projected[from], *projected[to], {draw, i / 3});
            } else {
                walker.walkClipped(clip(from), clip(to), {draw, i / 3});
            }
        }
    });
    return ties;
}

} // namespace rigkiln::reference
