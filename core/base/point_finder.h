#pragma once

#include <glm/glm.hpp>

#include <algorithm>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

namespace rigkiln {

/// Finds the nearest of some points, with a k-d tree. The points must be finite, and must outlive it.
class PointFinder {
public:
    explicit PointFinder(std::span<const glm::vec3> points) : points_(points), order_(points.size()) {
        std::ranges::iota(order_, 0U);
        sort(order_, 0);
    }

    /// The index of the nearest point, if one is within `reach`.
    [[nodiscard]] std::optional<std::size_t> nearest(glm::vec3 place, float reach) const {
        std::optional<std::size_t> found;
        search(order_, 0, place, reach, found);
        return found;
    }

private:
    /// Each run has its median along `axis` in its middle, and the runs on both sides go by the next axis.
    void sort(std::span<std::uint32_t> run, int axis) {
        if (run.size() > 1) {
            std::ranges::nth_element(run, run.begin() + std::ssize(run) / 2, {},
                                     [&](std::uint32_t i) { return points_[i][axis]; });
            sort(run.first(run.size() / 2), (axis + 1) % 3);
            sort(run.subspan(run.size() / 2 + 1), (axis + 1) % 3);
        }
    }

    void search(std::span<const std::uint32_t> run, int axis, glm::vec3 place, float& reach,
                std::optional<std::size_t>& found) const {
        if (run.empty() || (found && reach == 0)) {
            return;
        }
        const std::uint32_t middle = run[run.size() / 2];
        if (const float distance = glm::distance(points_[middle], place); distance <= reach) {
            std::tie(reach, found) = std::pair(distance, middle);
        }
        const float beyond = place[axis] - points_[middle][axis];
        const std::array sides{run.first(run.size() / 2), run.subspan(run.size() / 2 + 1)};
        search(sides[beyond < 0 ? 0 : 1], (axis + 1) % 3, place, reach, found);
        if (std::abs(beyond) <= reach) {
            search(sides[beyond < 0 ? 1 : 0], (axis + 1) % 3, place, reach, found);
        }
    }

    std::span<const glm::vec3> points_;
    std::vector<std::uint32_t> order_;
};

} // namespace rigkiln
