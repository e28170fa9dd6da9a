#include "core/playback/lod/surface_distance.h"

#include "core/base/maths.h"

#include <meshoptimizer.h>

#include <bit>

namespace rigkiln {

namespace {

constexpr std::size_t trianglesPerLeaf = 4;

float squaredToSegment(glm::vec3 point, glm::vec3 from, glm::vec3 to) {
    const glm::vec3 away = point - glm::mix(from, to, nearestAlong(point, from, to));
    return glm::dot(away, away);
}

float squaredToBox(glm::vec3 point, const Box& box) {
    const glm::vec3 away = glm::max(glm::max(box.min - point, point - box.max), 0.0f);
    return glm::dot(away, away);
}

} // namespace

SurfaceDistance::SurfaceDistance(std::vector<std::uint32_t> indices, std::span<const glm::vec3> positions)
    : indices_(std::move(indices)), leaves_(std::bit_ceil(divideUp(indices_.size() / 3, trianglesPerLeaf))) {
    meshopt_spatialSortTriangles(indices_.data(), indices_.data(), indices_.size(), &positions[0].x, positions.size(),
                                 sizeof(glm::vec3));
}

void SurfaceDistance::fit(std::span<const glm::vec3> positions) {
    boxes_.assign(2 * leaves_, Box());
    for (std::size_t i = 0; i < indices_.size(); ++i) {
        boxes_[leaves_ + i / (3 * trianglesPerLeaf)].add(positions[indices_[i]]);
    }
    for (std::size_t node = 2 * leaves_ - 1; node > 1; --node) {
        boxes_[node / 2].add(boxes_[node]);
    }
}

float SurfaceDistance::squaredTo(std::size_t triangle, glm::vec3 point, std::span<const glm::vec3> positions) const {
    const glm::vec3 a = positions[indices_[3 * triangle]];
    const glm::vec3 b = positions[indices_[3 * triangle + 1]];
    const glm::vec3 c = positions[indices_[3 * triangle + 2]];
    const glm::vec3 normal = unitOr(glm::cross(b - a, c - a));
    const auto inside = [&](glm::vec3 from, glm::vec3 to) {
        return glm::dot(glm::cross(to - from, point - from), normal) > 0;
    };
    if (inside(a, b) && inside(b, c) && inside(c, a)) {
        const float height = glm::dot(point - a, normal);
        return height * height;
    }
    return std::min({squaredToSegment(point, a, b), squaredToSegment(point, b, c), squaredToSegment(point, c, a)});
}

void SurfaceDistance::search(std::size_t node, glm::vec3 point, std::span<const glm::vec3> positions, float enough,
                             float& squared, std::uint32_t& nearest) const {
    if (squared <= enough || squaredToBox(point, boxes_[node]) >= squared) {
        return;
    }
    if (node < leaves_) {
        const std::size_t nearer =
            2 * node + (squaredToBox(point, boxes_[2 * node + 1]) < squaredToBox(point, boxes_[2 * node]) ? 1 : 0);
        search(nearer, point, positions, enough, squared, nearest);
        search(nearer ^ 1, point, positions, enough, squared, nearest);
        return;
    }
    const std::size_t first = (node - leaves_) * trianglesPerLeaf;
    for (std::size_t triangle = first; triangle < std::min(first + trianglesPerLeaf, indices_.size() / 3); ++triangle) {
        if (const float own = squaredTo(triangle, point, positions); own < squared) {
            squared = own;
            nearest = static_cast<std::uint32_t>(triangle);
        }
    }
}

float SurfaceDistance::furthest(std::span<const glm::vec3> points, std::span<const glm::vec3> positions,
                                float atLeast) {
    fit(positions);
    nearest_.resize(points.size());
    float worst = atLeast * atLeast;
    for (std::size_t i = 0; i < points.size(); ++i) {
        float squared = squaredTo(nearest_[i], points[i], positions);
        search(1, points[i], positions, worst, squared, nearest_[i]);
        worst = std::max(worst, squared);
    }
    return std::sqrt(worst);
}

void SurfaceDistance::raiseToDistances(std::span<const glm::vec3> points, std::span<const glm::vec3> positions,
                                       std::span<float> distances) {
    fit(positions);
    nearest_.resize(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
        float squared = squaredTo(nearest_[i], points[i], positions);
        search(1, points[i], positions, distances[i] * distances[i], squared, nearest_[i]);
        distances[i] = std::max(distances[i], std::sqrt(squared));
    }
}

} // namespace rigkiln
