#pragma once

#include "core/playback/lod/played_positions.h"

namespace rigkiln {

/// The triangles of each of several meshes, as three of its own vertices each.
using MeshTriangles = std::vector<std::vector<std::uint32_t>>;

[[nodiscard]] MeshTriangles trianglesOf(std::span<const Mesh> meshes);

/// What a simplified mesh keeps besides its shape.
enum class Keeps {
    Seams,      ///< Its normals, colours and UVs, and no triangle crosses a seam of those.
    Attributes, ///< The same where that costs little. Its seams must be mended afterwards.
    ShapeAlone,
};

/// Simplifies a character's meshes with meshoptimizer. Their places in six other poses go in as attributes, so that
/// edges stay where joints bend.
class Simplifier {
public:
    Simplifier(std::span<const Mesh> meshes, const PlayedPositions& played, Keeps keeps);

    /// The diagonal of the character's box in the first frame, in its own units.
    [[nodiscard]] float size() const { return size_; }
    [[nodiscard]] const MeshTriangles& fullDetail() const { return full_; }

    /// Collapses the edges of `triangles` that cost less than `error`, which is a fraction of the size. One error for
    /// all meshes keeps a small part's triangles as long as they matter more than a large part's.
    [[nodiscard]] MeshTriangles simplify(MeshTriangles triangles, float error) const;
    /// Keeps a vertex of a mesh from being collapsed into another.
    void lock(std::size_t mesh, std::uint32_t vertex);

private:
    static constexpr std::size_t poses = 6;

    /// What meshoptimizer is told of one mesh.
    struct Input {
        std::vector<unsigned char> flags;
        std::vector<glm::vec3> positions;
        std::vector<float> attributes;
        std::array<float, 8 + 3 * poses> weights{};
    };

    [[nodiscard]] Input inputFor(const Mesh& mesh, const PlayedPositions& played, std::uint32_t start) const;

    float size_;
    Keeps keeps_;
    MeshTriangles full_;
    std::vector<Input> inputs_;
};

} // namespace rigkiln
