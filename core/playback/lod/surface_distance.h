#pragma once

#include "core/base/box.h"

#include <vector>

namespace rigkiln {

/// Finds how far points are from a set of triangles that moves.
class SurfaceDistance {
public:
    /// Groups the triangles of `indices`, three vertices each, by where they lie in `positions`. Any pose will do.
    SurfaceDistance(std::vector<std::uint32_t> indices, std::span<const glm::vec3> positions);

    /// The distance of the furthest of `points` from the triangles at `positions`, or `atLeast` if that is more. Points
    /// are given up on once they are known to be nearer than that, so a good `atLeast` saves most of the work.
    [[nodiscard]] float furthest(std::span<const glm::vec3> points, std::span<const glm::vec3> positions,
                                 float atLeast = 0);
    /// Raises each of `distances` to that of its point from the triangles at `positions`, if that is more.
    void raiseToDistances(std::span<const glm::vec3> points, std::span<const glm::vec3> positions,
                          std::span<float> distances);

private:
    void fit(std::span<const glm::vec3> positions);
    /// Lowers `squared` to the nearest triangle under `node`, or to any that is within `enough`.
    void search(std::size_t node, glm::vec3 point, std::span<const glm::vec3> positions, float enough, float& squared,
                std::uint32_t& nearest) const;
    [[nodiscard]] float squaredTo(std::size_t triangle, glm::vec3 point, std::span<const glm::vec3> positions) const;

    std::vector<std::uint32_t> indices_;
    std::size_t leaves_;
    std::vector<Box> boxes_;             ///< The nodes' boxes, as a binary heap that starts at index 1.
    std::vector<std::uint32_t> nearest_; ///< Each point's nearest triangle in the last call.
};

} // namespace rigkiln
