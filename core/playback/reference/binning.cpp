#include "core/playback/reference/binning.h"

#include "core/base/maths.h"
#include "core/base/parallel.h"
#include "core/playback/reference/clipping.h"

#include <numeric>

namespace rigkiln::reference {
namespace {

struct Projected {
    ScreenPoint point;
    std::uint32_t flags; ///< The bits of sidesOutside, and `unclipped`.
};
constexpr std::uint32_t unclipped = 64;

/// Does as parallelRuns, without its cost for the small draws that a crowd has millions of.
void inRuns(std::size_t count, auto work) {
    if (count <= trianglesPerBins) {
        work(0, count);
    } else {
        parallelRuns(count, trianglesPerBins, work);
    }
}

void project(const Draw& draw, const Target& target, std::span<Projected> projected) {
    inRuns(projected.size(), [&](std::size_t begin, std::size_t end) {
        std::array<glm::vec3, 32> positions;
        for (std::size_t first = begin; first < end; first += positions.size()) {
            const std::size_t count = std::min(positions.size(), end - first);
            draw.positions(first, std::span(positions).first(count));
            for (std::size_t i = 0; i < count; ++i) {
                const glm::vec4 clip = target.toClip * glm::vec4(positions[i], 1);
                projected[first + i] = needsClipping(clip) ? Projected{{}, sidesOutside(clip) | unclipped}
                                                           : Projected{toScreen(clip, target.size), sidesOutside(clip)};
            }
        }
    });
}

void addClipped(const Draw& draw, TriangleId id, bool cullBack, const Target& target, Bins& bins) {
    std::array<glm::vec4, 3> corners;
    for (int k = 0; k < 3; ++k) {

        corners[k] = target.toClip * glm::vec4(draw.vertex(draw.indices[3 * id.index + k]).position, 1);
    }
    const Polygon polygon = clipTriangle(corners);
    // Rounding can leave a cut corner a little outside the planes, or, in a triangle of absurd size, anywhere.
    const auto onScreen = [&](int corner) {
        glm::vec4 p = polygon.corners[corner];
        p.w = std::max(p.w, 1e-30f);
        return toScreen({glm::clamp(glm::vec2(p), -guardBand * p.w, guardBand * p.w), glm::clamp(p.z, 0.0f, p.w), p.w},
                        target.size);
    };
    for (int k = 2; k < polygon.count; ++k) {
        bins.add({onScreen(0), onScreen(k - 1), onScreen(k)}, id, cullBack, target);
    }
}

} // namespace

void Bins::clear() {
    triangles_.clear();
    touches_.clear();
}

void Bins::add(std::array<ScreenPoint, 3> corners, TriangleId id, bool cullBack, const Target& target) {
    const auto& [a, b, c] = corners;
    const glm::ivec2 low = glm::min(a.at, glm::min(b.at, c.at));
    const glm::ivec2 high = glm::max(a.at, glm::max(b.at, c.at));
    // Most of a crowd's triangles miss the centres of all pixels.
    constexpr int half = subpixels / 2;
    if ((low.x + half - 1) >> subpixelBits == (high.x + half) >> subpixelBits ||
        (low.y + half - 1) >> subpixelBits == (high.y + half) >> subpixelBits) {
        return;
    }
    const std::int64_t area =
        std::int64_t{b.at.x - a.at.x} * (c.at.y - a.at.y) - std::int64_t{b.at.y - a.at.y} * (c.at.x - a.at.x);
    if (area == 0 || (cullBack && area > 0)) { // With y down, an anticlockwise triangle has a negative area.
        return;
    }
    if (area < 0) {
        std::swap(corners[1], corners[2]);
    }
    const glm::ivec2 tiles = target.tiles();
    const glm::ivec2 first = glm::max(low, 0) / (subpixels * tileSize);
    const glm::ivec2 last = glm::min(glm::max(high, 0) / (subpixels * tileSize), tiles - 1);
    for (int y = first.y; y <= last.y; ++y) {
        for (int x = first.x; x <= last.x; ++x) {
            touches_.emplace_back(y * tiles.x + x, triangles_.size());
        }
    }
    triangles_.push_back({corners, id});
}

void Bins::sort(const Target& target) {
    starts_.assign(target.tiles().x * target.tiles().y + 2, 0);
    for (const glm::uvec2 touch : touches_) {
        ++starts_[touch.x + 2];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    byTile_.resize(touches_.size());
    for (const glm::uvec2 touch : touches_) {
        byTile_[starts_[touch.x + 1]++] = touch.y;
    }
}

void binDraws(const Geometry& geometry, std::uint32_t first, std::uint32_t end, const std::vector<bool>& cullBack,
              const Target& target, std::vector<Bins>& bins) {
    bins.resize(divideUp<std::size_t>(geometry.triangleCount(first), trianglesPerBins));
    std::ranges::for_each(bins, &Bins::clear);
    std::vector<Projected> projected;
    for (std::uint32_t draw = first; draw < end; ++draw) {
        const Draw own = geometry.draw(draw);
        const bool cull = cullBack[own.mesh];
        projected.resize(own.pointCount);
        project(own, target, projected);
        inRuns(own.corners.size() / 3, [&](std::size_t begin, std::size_t stop) {
            Bins& into = bins[begin / trianglesPerBins];
            for (auto i = static_cast<std::uint32_t>(begin); i < stop; ++i) {
                const Projected& a = projected[own.corners[3 * i]];
                const Projected& b = projected[own.corners[3 * i + 1]];
                const Projected& c = projected[own.corners[3 * i + 2]];
                if ((a.flags & b.flags & c.flags & ~unclipped) != 0) {
                    continue;
                }
                if (((a.flags | b.flags | c.flags) & unclipped) != 0) {
                    addClipped(own, {draw, i}, cull, target, into);
                } else {
                    into.add({a.point, b.point, c.point}, {draw, i}, cull, target);
                }
            }
        });
    }
    for (Bins& filled : bins) {
        filled.sort(target);
    }
}

} // namespace rigkiln::reference
