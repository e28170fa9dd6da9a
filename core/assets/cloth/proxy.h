#pragma once

#include "core/assets/cloth/binding.h"

#include <optional>

namespace rigkiln {

/// The connected piece of each vertex, named by one of its vertices. Vertices at the same place are connected.
[[nodiscard]] std::vector<std::uint32_t> findPieces(std::span<const glm::vec3> positions,
                                                    std::span<const std::uint32_t> indices);

/// A mesh with its triangles split as often as leaves it no more than `particles` different places.
[[nodiscard]] Mesh subdividedUpTo(Mesh mesh, int particles);
/// The mesh that is simulated in place of a drawn one: welded across its seams, with no degenerate triangle, and
/// reduced if it is dense. Its particles are some of the drawn mesh's vertices.
class Proxy {
public:
    /// Reduces the mesh to about `particles` particles at most. The edge of the `pinned` vertices, if any are given,
    /// is kept whole.
    Proxy(std::span<const glm::vec3> positions, std::span<const std::uint32_t> indices, int particles,
          const std::vector<bool>& pinned = {});

    [[nodiscard]] const std::vector<glm::vec3>& rest() const { return rest_; }
    [[nodiscard]] const std::vector<std::uint32_t>& indices() const { return indices_; }
    /// The drawn vertex that each particle is.
    [[nodiscard]] const std::vector<std::uint32_t>& sources() const { return sources_; }

    /// Binds each vertex to its nearest triangle. Those of the proxy's `own` mesh keep to their own piece of it, so
    /// that strands which touch do not stick.
    [[nodiscard]] std::vector<VertexBinding> bind(const PosedMesh& mesh, bool own) const;

private:
    [[nodiscard]] std::uint32_t nearestParticle(glm::vec3 point, std::optional<std::uint32_t> piece) const;
    [[nodiscard]] glm::uvec3 nearestTriangle(glm::vec3 point, std::uint32_t particle) const;

    std::vector<glm::vec3> rest_;
    std::vector<std::uint32_t> indices_;
    std::vector<std::uint32_t> sources_;
    std::vector<int> particleOf_;       ///< The particle of each drawn vertex, or -1.
    std::vector<std::uint32_t> pieces_; ///< The connected piece of each drawn vertex, named by one of its vertices.
    std::vector<std::vector<glm::uvec3>> fans_; ///< The triangles around each particle.
};

} // namespace rigkiln
