#include "core/playback/crowd/terrain.h"

#include "core/base/maths.h"
#include "core/base/parallel.h"

#include <algorithm>

namespace rigkiln {

namespace {} // namespace

Terrain::Terrain(std::vector<glm::mat3> triangles) : triangles_(std::move(triangles)) {
    std::erase_if(triangles_, [](const glm::mat3& triangle) { return !std::isnormal(footprint(triangle)); });
    for (const glm::mat3& triangle : triangles_) {
        for (int corner = 0; corner < 3; ++corner) {
            bounds_.add(triangle[corner]);
        }
    }
    const auto entries = [this] {
        std::size_t sum = 0;
        for (const glm::mat3& triangle : triangles_) {
            const auto [low, high] = cellsOf(triangle);
            sum += static_cast<std::size_t>(high.x - low.x + 1) * (high.y - low.y + 1);
        }
        return sum;
    };
    // Long slanting triangles would each be in most of the cells of a fine grid.
    side_ = std::clamp(static_cast<int>(std::sqrt(triangles_.size())), 1, 1024);
    while (entries() > 16 * triangles_.size() + 4'000'000) {
        side_ /= 2;
    }
    cells_.resize(static_cast<std::size_t>(side_) * side_);
    for (int i = 0; i < std::ssize(triangles_); ++i) {
        const auto [low, high] = cellsOf(triangles_[i]);
        for (int row = low.y; row <= high.y; ++row) {
            for (int column = low.x; column <= high.x; ++column) {
                cells_[row * side_ + column].push_back(i);
            }
        }
    }
}

float Terrain::footprint(const glm::mat3& triangle) {
    return static_cast<float>(signedArea(fromAbove(triangle[1] - triangle[0]), fromAbove(triangle[2] - triangle[0])));
}

glm::ivec2 Terrain::cellOf(glm::vec3 point) const {
    const auto side = static_cast<float>(side_);
    return glm::clamp(fromAbove(point - bounds_.min) / fromAbove(bounds_.size()) * side, 0.0f, side - 1);
}

std::pair<glm::ivec2, glm::ivec2> Terrain::cellsOf(const glm::mat3& triangle) const {
    return {cellOf(glm::min(triangle[0], glm::min(triangle[1], triangle[2]))),
            cellOf(glm::max(triangle[0], glm::max(triangle[1], triangle[2])))};
}

std::optional<Terrain::Hit> Terrain::top(glm::vec2 point) const {
    std::optional<Hit> highest;
    if (triangles_.empty()) {
        return highest;
    }
    const glm::ivec2 cell = cellOf({point.x, 0, point.y});
    for (const int index : cells_[cell.y * side_ + cell.x]) {
        const glm::mat3& triangle = triangles_[index];
        const auto corner = [&](int k) { return glm::dvec2(fromAbove(triangle[k])) - glm::dvec2(point); };
        glm::dvec3 weights(signedArea(corner(1), corner(2)), signedArea(corner(2), corner(0)),
                           signedArea(corner(0), corner(1)));
        weights /= weights.x + weights.y + weights.z;
        const auto height =
            static_cast<float>(glm::dot(weights, glm::dvec3(triangle[0].y, triangle[1].y, triangle[2].y)));
        if (glm::all(glm::greaterThanEqual(weights, glm::dvec3(-1e-9))) && (!highest || height > highest->height)) {
            highest = {height, index};
        }
    }
    return highest;
}

float Terrain::heightAt(glm::vec2 point, float otherwise) const {
    return top(point).value_or(Hit{otherwise}).height;
}

bool Terrain::isLevelEnough(int triangle) const {
    const glm::mat3& corners = triangles_[triangle];
    const glm::vec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
    return glm::length(fromAbove(normal)) <= maxSlope * std::abs(normal.y);
}

HeightField Terrain::sampled(float cell) const {
    constexpr float maxNodes = 2044;
    const glm::vec2 extent = fromAbove(bounds_.size());
    cell = std::max(cell, std::max(extent.x, extent.y) / maxNodes);
    // A border of nodes lies beside the mesh, and its height goes on outwards.
    HeightField field{.origin = fromAbove(bounds_.centre()) - extent / 2.0f - cell,
                      .nodesPerUnit = 1 / cell,
                      .size = glm::ivec2(extent / cell) + 3};
    field.heights.resize(static_cast<std::size_t>(field.size.x) * field.size.y);
    parallelEach(field.size.y, [&](std::size_t row) {
        for (int column = 0; column < field.size.x; ++column) {
            field.heights[row * field.size.x + column] = heightAt(field.origin + glm::vec2(column, row) * cell, 0);
        }
    });
    return field;
}

} // namespace rigkiln
