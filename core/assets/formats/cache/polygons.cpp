#include "core/assets/formats/cache/polygons.h"

#include "core/assets/formats/finish.h"
#include "core/assets/formats/triangulate.h"
#include "core/base/disjoint_sets.h"
#include "core/base/maths.h"
#include "core/base/reject.h"
#include "core/base/views.h"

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

SmoothingGroups SmoothingGroups::joining(std::vector<std::uint32_t> points,
                                         const std::function<bool(std::size_t, std::size_t)>& areSmooth) {
    constexpr std::uint32_t none = ~0U;
    constexpr int maxCompared = 32; // This keeps the hub of a huge fan from taking the square of its size.
    DisjointSets sets(points.size());
    std::vector<std::uint32_t> latest(points.empty() ? 0 : std::ranges::max(points) + 1, none);
    std::vector<std::uint32_t> earlier(points.size());
    for (std::uint32_t corner = 0; corner < points.size(); ++corner) {
        earlier[corner] = std::exchange(latest[points[corner]], corner);
        for (std::uint32_t other = earlier[corner], count = 0; other != none && count < maxCompared;
             other = earlier[other], ++count) {
            if (!sets.areJoined(corner, other) && areSmooth(corner, other)) {
                sets.join(corner, other);
            }
        }
    }
    return {std::move(points), sets.numbered()};
}

SmoothingGroups SmoothingGroups::byCreases(std::vector<std::uint32_t> points,
                                           std::span<const std::vector<glm::vec3>> frames) {
    std::vector<glm::vec3> normals; // Each triangle's, in each frame.
    for (const auto triangle : chunks(points, 3)) {
        for (const std::vector<glm::vec3>& at : frames) {
            normals.push_back(unitOr(glm::cross(at[triangle[1]] - at[triangle[0]], at[triangle[2]] - at[triangle[0]])));
        }
    }
    return joining(std::move(points), [&](std::size_t a, std::size_t b) {
        float flattest = -2; // These are cosines.
        float sharpest = 2;
        for (std::size_t frame = 0; frame < frames.size(); ++frame) {
            const std::array both{normals[a / 3 * frames.size() + frame], normals[b / 3 * frames.size() + frame]};
            if (!std::ranges::contains(both, glm::vec3(0))) {
                flattest = std::max(flattest, glm::dot(both[0], both[1]));
                sharpest = std::min(sharpest, glm::dot(both[0], both[1]));
            }
        }
        const float ofMany = flattest - sharpest > 0.01f ? 75 : 30;
        return flattest >= std::cos(glm::radians(frames.size() == 1 ? 60 : ofMany));
    });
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
