#include "core/assets/formats/cache/polygons.h"

#include "core/assets/formats/finish.h"
#include "core/assets/formats/triangulate.h"
#include "core/base/disjoint_sets.h"
#include "core/base/maths.h"
#include "core/base/reject.h"

#include <algorithm>

namespace rigkiln {

glm::vec3 PolygonAttribute::at(const PolygonCorner& corner) const {
    const std::uint32_t place = std::array{0U, corner.face, corner.point, corner.index}[static_cast<int>(scope)];
    return place < values.size() ? values[place] : glm::vec3(0);
}

std::vector<PolygonCorner> Polygons::triangles() const {
    checkRigCounts({.vertices = std::ssize(points), .triangles = std::ssize(facePoints) / 3});
    if (const auto bad = std::ranges::find_if(facePoints, [&](std::uint32_t point) { return point >= points.size(); });
        bad != facePoints.end()) {
        reject("a face uses point {}, but there are only {}", static_cast<std::int32_t>(*bad), points.size());
    }
    std::vector<PolygonCorner> corners;
    std::vector<glm::vec3> places;
    for (std::uint32_t face = 0, first = 0; face < faceSizes.size(); first += faceSizes[face++]) {
        if (faceSizes[face] > facePoints.size() - first) {
            reject("its faces count more corners than the {} that it lists", facePoints.size());
        }
        places.assign_range(std::span(facePoints).subspan(first, faceSizes[face]) |
                            std::views::transform([&](std::uint32_t point) { return points[point]; }));
        std::vector<std::uint32_t> order = triangulate(places);
        if (isClockwise) {
            std::ranges::reverse(order);
        }
        for (const std::uint32_t corner : order) {
            corners.push_back({first + corner, facePoints[first + corner], face});
        }
    }
    return corners;
}

SmoothingGroups SmoothingGroups::byAngle(std::vector<std::uint32_t> points, std::span<const glm::vec3> directions,
                                         float degrees) {
    constexpr std::uint32_t none = ~0U;
    constexpr int maxCompared = 32; // This keeps the hub of a huge fan from taking the square of its size.
    const float minCosine = std::cos(glm::radians(degrees));
    DisjointSets sets(points.size());
    std::vector<std::uint32_t> latest(points.empty() ? 0 : std::ranges::max(points) + 1, none);
    std::vector<std::uint32_t> earlier(points.size());
    for (std::uint32_t corner = 0; corner < points.size(); ++corner) {
        earlier[corner] = std::exchange(latest[points[corner]], corner);
        bool joinedFlat = false;
        for (std::uint32_t other = earlier[corner], count = 0; other != none && count < maxCompared;
             other = earlier[other], ++count) {
            // A triangle with no area joins one neighbour only, or it would smooth the edge between two.
            const bool isFlat = directions[corner] == glm::vec3(0) && !std::exchange(joinedFlat, true);
            if (isFlat || glm::dot(directions[corner], directions[other]) >= minCosine) {
                sets.join(corner, other);
            }
        }
    }
    return {std::move(points), sets.numbered()};
}

std::vector<glm::vec3> SmoothingGroups::normalsAt(std::span<const glm::vec3> positions) const {
    std::vector<glm::vec3> normals(groups_.empty() ? 0 : std::ranges::max(groups_) + 1);
    for (std::size_t i = 0; i < points_.size(); i += 3) {
        const glm::vec3 a = positions[points_[i]];
        const glm::vec3 area = glm::cross(positions[points_[i + 1]] - a, positions[points_[i + 2]] - a);
        normals[groups_[i]] += area;
        normals[groups_[i + 1]] += area;
        normals[groups_[i + 2]] += area;
    }
    std::ranges::transform(normals, normals.begin(), [](glm::vec3 sum) { return unitOr(sum); });
    return normals;
}

} // namespace rigkiln
