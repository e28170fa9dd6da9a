#include "core/playback/lod/flat_view.h"

#include "core/base/maths.h"

namespace rigkiln {

std::vector<std::optional<SurfaceHit>> nearestHits(const FlatView& view, std::span<const glm::vec3> positions,
                                                   std::span<const glm::uvec3> triangles,
                                                   const std::function<bool(const SurfaceHit&)>& isSolid) {
    // On this screen y runs down, and the sampled points are at whole numbers.
    const auto side = static_cast<float>(view.side);
    const glm::vec3 scale(glm::vec2(side, -side) / (2.0f * view.halfSize), 1);
    std::vector<glm::vec3> seen(positions.size());
    std::ranges::transform(positions, seen.begin(), [&](glm::vec3 position) {
        return (position - view.centre) * view.axes * scale + glm::vec3(glm::vec2((side - 1) / 2), 0);
    });
    std::vector<std::optional<SurfaceHit>> hits(static_cast<std::size_t>(view.side) * view.side);
    std::vector<float> heights(hits.size(), -std::numeric_limits<float>::infinity());
    for (const glm::uvec3 triangle : triangles) {
        const glm::vec2 a = seen[triangle.x];
        const glm::vec2 b = seen[triangle.y];
        const glm::vec2 c = seen[triangle.z];
        const glm::vec2 from = glm::max(glm::min(a, glm::min(b, c)), 0.0f);
        const glm::vec2 to = glm::min(glm::max(a, glm::max(b, c)), side - 1);
        const float area = signedArea(b - a, c - a);
        if (!(from.x <= to.x && from.y <= to.y) || area == 0) {
            continue;
        }
        const glm::ivec2 low = view.side - glm::ivec2(side - from); // This rounds up.
        const glm::ivec2 high = to;
        for (int y = low.y; y <= high.y; ++y) {
            for (int x = low.x; x <= high.x; ++x) {
                const glm::vec2 p(x, y);
                const glm::vec3 weights =
                    glm::vec3(signedArea(b - p, c - p), signedArea(c - p, a - p), signedArea(a - p, b - p)) / area;
                const float height = glm::dot(weights, {seen[triangle.x].z, seen[triangle.y].z, seen[triangle.z].z});
                const SurfaceHit hit{triangle, weights, area > 0};
                if (const int at = y * view.side + x; std::min({weights.x, weights.y, weights.z}) >= 0 &&
                                                      height > heights[at] && (!isSolid || isSolid(hit))) {
                    heights[at] = height;
                    hits[at] = hit;
                }
            }
        }
    }
    return hits;
}

} // namespace rigkiln
