#pragma once

#include <glm/glm.hpp>

#include <span>
#include <vector>

namespace rigkiln {

/// The triangles that cloth collides with cloth by, in a tree of boxes whose shape is fixed at rest.
struct ClothSurface {
    static constexpr std::uint32_t noNode = ~0U;
    /// The most triangles that one is tested against between searches.
    static constexpr std::uint32_t maxNeighbours = 32;

    struct Triangle {
        glm::uvec3 corners{0};
        /// Bits 0 to 2 stand for the corners, and 3 to 5 for the edges that start at them. Each corner and edge is
        /// owned by one triangle, so that a pair of them is tested once.
        std::uint32_t owned = 0;
    };

    struct Node {
        std::uint32_t firstChild = 0;
        std::uint32_t childCount = 0;
        std::uint32_t next = noNode; ///< Where a search goes on after this node and all below it.
    };

    std::vector<Triangle> triangles;
    std::vector<Node> nodes;           ///< There is one for each triangle, and then a level at a time up to the root.
    std::vector<std::uint32_t> levels; ///< Where each level above the triangles starts, and then the end of the last.
    float gap = 0;                     ///< The distance that layers of cloth keep.
    float edgeLength = 0;              ///< The mean length of an edge.
    bool collidesWithItself = true;    ///< If false, it collides only with the copies of other garments.
};

/// Sorts triangles into a tree. The gap is `thickness`, within what suits the length of their edges.
[[nodiscard]] ClothSurface makeSurface(std::span<const glm::vec3> rest, std::span<const std::uint32_t> indices,
                                       float thickness);

[[nodiscard]] float meanEdgeLength(std::span<const glm::vec3> rest, std::span<const std::uint32_t> indices);

} // namespace rigkiln
