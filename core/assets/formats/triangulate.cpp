// Ear clipping. An ear is a corner that turns the polygon's way, and whose triangle has no other corner inside. Only a
// reflex corner can be inside one, so those are kept in a grid.
#include "core/assets/formats/triangulate.h"

#include "core/base/maths.h"

#include <algorithm>
#include <limits>
#include <ranges>

namespace rigkiln {
namespace {

/// The corners in the polygon's plane, where it runs anticlockwise.
std::vector<glm::dvec2> flattenCorners(std::span<const glm::vec3> corners) {
    glm::dvec3 normal(0);
    for (std::size_t i = 2; i < corners.size(); ++i) {
        normal += glm::cross(glm::dvec3(corners[i - 1] - corners[0]), glm::dvec3(corners[i] - corners[0]));
    }
    const glm::dvec3 size = glm::abs(normal);
    const int ofOthers = size.y > size.z ? 1 : 2;
    const int axis = size.x > size[ofOthers] ? 0 : ofOthers;
    std::vector<glm::dvec2> flat;
    for (const glm::vec3& corner : corners) {
        const glm::dvec2 own(corner[(axis + 1) % 3],
                             normal[axis] < 0 ? -corner[(axis + 2) % 3] : corner[(axis + 2) % 3]);
        flat.push_back(std::isfinite(own.x + own.y) ? own : glm::dvec2(0));
    }
    return flat;
}

class EarClipper {
public:
    explicit EarClipper(std::span<const glm::vec3> corners)
        : points_(flattenCorners(corners)), side_(static_cast<int>(std::sqrt(points_.size() / 4) + 1)),
          cells_(side_ * side_) {
        const auto count = static_cast<std::uint32_t>(points_.size());
        for (std::uint32_t i = 0; i < count; ++i) {
            links_.push_back({(i + count - 1) % count, (i + 1) % count});
            min_ = glm::min(min_, points_[i]);
            max_ = glm::max(max_, points_[i]);
        }
        for (std::uint32_t i = 0; i < count; ++i) {
            if (turnAt(i) <= 0) {
                cells_[cellOf(points_[i]).y * side_ + cellOf(points_[i]).x].push_back(i);
            }
        }
    }

    std::vector<std::uint32_t> run() {
        std::vector<std::uint32_t> triangles;
        std::uint32_t at = 1;
        // A polygon that crosses itself may have no ear, and a hostile one is not searched for long. Any corner then
        // goes.
        const std::size_t maxSteps = 20'000 * points_.size();
        for (std::size_t left = points_.size(), misses = 0; left >= 3;) {
            const auto [before, after] = links_[at];
            if (left > 3 && misses < 2 * left && steps_ < maxSteps && !isEar(at, misses >= left)) {
                ++misses;
                at = after;
                continue;
            }
            triangles.insert(triangles.end(), {before, at, after});
            links_[before].after = after;
            links_[after].before = before;
            links_[at].after = at; // This marks it as gone.
            misses = 0;
            at = --left > 3 ? links_[after].after : after; // Skipping a corner keeps the triangles small.
        }
        return triangles;
    }

private:
    struct Link {
        std::uint32_t before = 0;
        std::uint32_t after = 0;
    };

    [[nodiscard]] double turn(std::uint32_t a, std::uint32_t b, std::uint32_t c) const {
        return signedArea(points_[b] - points_[a], points_[c] - points_[a]);
    }

    [[nodiscard]] double turnAt(std::uint32_t corner) const {
        return turn(links_[corner].before, corner, links_[corner].after);
    }

    [[nodiscard]] glm::ivec2 cellOf(glm::dvec2 point) const {
        return glm::min(glm::ivec2((point - min_) / (max_ - min_ + 1e-300) * static_cast<double>(side_)), side_ - 1);
    }

    /// With `mayBeFlat`, a corner on a straight line counts as an ear too.
    bool isEar(std::uint32_t b, bool mayBeFlat) {
        const auto [a, c] = links_[b];
        ++steps_;
        if (turnAt(b) <= 0) {
            return mayBeFlat && turnAt(b) == 0;
        }
        const auto isInside = [&](std::uint32_t other) {
            const bool isOwn = std::ranges::contains(std::array{points_[a], points_[b], points_[c]}, points_[other]);
            return links_[other].after != other && !isOwn && turn(a, b, other) >= 0 && turn(b, c, other) >= 0 &&
                   turn(c, a, other) >= 0;
        };
        const glm::ivec2 low = cellOf(glm::min(points_[a], glm::min(points_[b], points_[c])));
        const glm::ivec2 high = cellOf(glm::max(points_[a], glm::max(points_[b], points_[c])));
        for (int y = low.y; y <= high.y; ++y) {
            for (const auto& cell : std::span(cells_).subspan(y * side_ + low.x, high.x - low.x + 1)) {
                steps_ += 1 + cell.size();
                if (std::ranges::any_of(cell, isInside)) {
                    return false;
                }
            }
        }
        return true;
    }

    std::vector<glm::dvec2> points_;
    std::vector<Link> links_;
    glm::dvec2 min_{std::numeric_limits<double>::max()};
    glm::dvec2 max_{std::numeric_limits<double>::lowest()};
    int side_;
    std::vector<std::vector<std::uint32_t>> cells_;
    std::size_t steps_ = 0;
};

} // namespace

std::vector<std::uint32_t> triangulate(std::span<const glm::vec3> corners) {
    if (corners.size() <= 3) {
        return corners.size() == 3 ? std::vector<std::uint32_t>{0, 1, 2} : std::vector<std::uint32_t>();
    }
    return EarClipper(corners).run();
}

} // namespace rigkiln
