#pragma once

#include "core/playback/crowd/layout.h"

#include <optional>

namespace rigkiln {

/// A mesh as it is seen from above. Only its top counts, so nothing is placed inside it or under it.
class Terrain {
public:
    static constexpr float maxSlope = 0.84f; ///< The rise over the run of the steepest face that is stood on: 40°.

    /// A triangle's corners are the columns.
    explicit Terrain(std::vector<glm::mat3> triangles);

    struct Hit {
        float height = 0;
        int triangle = 0;
    };
    /// The highest face over a point's x and z, if there is any.
    [[nodiscard]] std::optional<Hit> top(glm::vec2 point) const;
    /// The height of that face, or `otherwise`.
    [[nodiscard]] float heightAt(glm::vec2 point, float otherwise) const;
    [[nodiscard]] bool isLevelEnough(int triangle) const;
    /// The top at nodes that are `cell` apart, or further on a large mesh. Beside the mesh the height is 0.
    [[nodiscard]] HeightField sampled(float cell) const;

    /// The triangles that are not upright.
    [[nodiscard]] std::span<const glm::mat3> triangles() const { return triangles_; }
    /// Twice a triangle's area, seen from above, with the sign of its winding.
    [[nodiscard]] static float footprint(const glm::mat3& triangle);

private:
    [[nodiscard]] glm::ivec2 cellOf(glm::vec3 point) const;
    /// The first and the last cell that a triangle's box touches.
    [[nodiscard]] std::pair<glm::ivec2, glm::ivec2> cellsOf(const glm::mat3& triangle) const;

    std::vector<glm::mat3> triangles_;
    Box bounds_;
    int side_ = 1;                        ///< The number of cells along each side of the bounds.
    std::vector<std::vector<int>> cells_; ///< The triangles that may cover each cell.
};

} // namespace rigkiln
