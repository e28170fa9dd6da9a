#include "core/playback/crowd/polyline.h"

#include "core/base/maths.h"
#include "core/playback/crowd/point_grid.h"

#include <algorithm>

namespace rigkiln {

double Polyline::length() const {
    double sum = 0;
    for (std::ptrdiff_t i = 0; i < std::ssize(points); ++i) {
        sum += glm::length(fromAbove(at(i + 1) - at(i)));
    }
    return sum;
}

glm::vec3 Polyline::at(std::ptrdiff_t index) const {
    const std::ptrdiff_t count = std::ssize(points);
    return points[isClosed ? (index + count) % count : std::clamp<std::ptrdiff_t>(index, 0, count - 1)];
}

glm::vec3 Polyline::wayAt(std::ptrdiff_t index) const {
    return unitOr((at(index + 1) - at(index - 1)) * glm::vec3(1, 0, 1), {0, 0, 1});
}

Polyline Polyline::resampled(float step) const {
    const double total = length();
    const int steps = std::max(static_cast<int>(std::ceil(total / step)), 3);
    Polyline even{.isClosed = isClosed};
    std::ptrdiff_t segment = 0;
    double passed = 0; // The length of the segments before that one.
    const auto lengthOf = [this](std::ptrdiff_t i) { return double{glm::length(fromAbove(at(i + 1) - at(i)))}; };
    for (int i = 0; i < steps + (isClosed ? 0 : 1); ++i) {
        const double wanted = total * i / steps;
        while (segment + 1 < std::ssize(points) && passed + lengthOf(segment) < wanted) {
            passed += lengthOf(segment++);
        }
        const double way = std::min((wanted - passed) / std::max(lengthOf(segment), 1e-30), 1.0);
        even.points.push_back(at(segment) + (at(segment + 1) - at(segment)) * static_cast<float>(way));
    }
    return even;
}

Polyline Polyline::rounded(int passes) const {
    Polyline line = *this;
    const std::ptrdiff_t fixed = isClosed ? 0 : 1;
    for (int pass = 0; pass < passes; ++pass) {
        const Polyline before = line;
        for (std::ptrdiff_t i = fixed; i < std::ssize(points) - fixed; ++i) {
            line.points[i] = (before.at(i - 1) + before.at(i + 1)) / 4.0f + before.at(i) / 2.0f;
        }
    }
    return line;
}

Polyline Polyline::beside(float distance, float step, bool circuit) const {
    Polyline line{.isClosed = isClosed || circuit};
    const std::ptrdiff_t last = std::ssize(points) - 1;
    const auto rightAt = [&](std::ptrdiff_t i) { return glm::cross(wayAt(i), glm::vec3(0, distance, 0)); };
    for (std::ptrdiff_t i = 0; i <= last; ++i) {
        line.points.push_back(points[i] + rightAt(i));
    }
    if (circuit && !isClosed) {
        const auto turnAround = [&](std::ptrdiff_t end, float sign) {
            const int steps = static_cast<int>(pi * distance / step) + 2;
            for (int i = 1; i < steps; ++i) {
                const float angle = pi * static_cast<float>(i) / static_cast<float>(steps);
                line.points.push_back(
                    points[end] + sign * (rightAt(end) * std::cos(angle) + wayAt(end) * distance * std::sin(angle)));
            }
        };
        turnAround(last, 1);
        for (std::ptrdiff_t i = last; i >= 0; --i) {
            line.points.push_back(points[i] - rightAt(i));
        }
        turnAround(0, -1);
    }
    if (const float reach = std::abs(distance) - 0.1f * step; reach > 0) {
        // A far line needs only some of the points: a gap g among them hides no more than g² / 8 distance.
        const auto stride = static_cast<std::size_t>(std::max(std::sqrt(reach / step), 1.0f));
        PointGrid own(reach, points.size() / stride);
        for (std::size_t i = 0; i < points.size(); i += stride) {
            own.add(fromAbove(points[i]));
        }
        std::erase_if(line.points, [&](glm::vec3 point) { return own.anyWithin(fromAbove(point), reach); });
    }
    return line;
}

} // namespace rigkiln
