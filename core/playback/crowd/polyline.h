#pragma once

#include <glm/glm.hpp>

#include <vector>

namespace rigkiln {

/// A line over the ground. Its lengths are those seen from above, and its heights are only carried along.
struct Polyline {
    std::vector<glm::vec3> points; ///< A closed line does not repeat its first point.
    bool isClosed = false;

    [[nodiscard]] double length() const;
    /// A point by its number, which wraps on a closed line and stops at the ends of an open one.
    [[nodiscard]] glm::vec3 at(std::ptrdiff_t index) const;
    /// The level direction of the line at a point, of length 1.
    [[nodiscard]] glm::vec3 wayAt(std::ptrdiff_t index) const;
    /// The line with evenly spaced points, no further apart than `step`.
    [[nodiscard]] Polyline resampled(float step) const;
    /// The line with its corners rounded over about the square root of `passes` points on each side.
    [[nodiscard]] Polyline rounded(int passes) const;
    /// The line that runs `distance` to the right of this one, whose points must be `step` apart. With `circuit`, it
    /// goes on around each end of an open line and back along the left. What would come nearer, as inside a bend, is
    /// left out.
    [[nodiscard]] Polyline beside(float distance, float step, bool circuit) const;
};

} // namespace rigkiln
