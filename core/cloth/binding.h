#pragma once

#include "core/base/result.h"
#include "core/deform/deform.h"

namespace rigkiln {

/// How a drawn vertex follows a triangle of particles. The layout is that of render/shaders/cloth_bind.comp.
struct VertexBinding {
    glm::uvec3 particles{0};  ///< Three the same follow that one, with no turning.
    float follow = 1;         ///< 0 leaves the vertex to its skin.
    glm::vec2 barycentric{0}; ///< Of the second and the third; outside the triangle too.
    float offset = 0;         ///< Along the triangle's normal.
    float unused = 0;
    glm::vec4 normal{0}; ///< The vertex's at rest, in the triangle's frame.
};

/// Columns: along the first edge, across it, and the normal. The identity for a triangle with no area.
[[nodiscard]] glm::mat3 triangleFrame(std::span<const glm::vec3> particles, glm::uvec3 triangle);

/// The binding that gives exactly `vertex` while the particles are at `rest`.
[[nodiscard]] VertexBinding bindVertex(const PosedVertex& vertex, std::span<const glm::vec3> rest, glm::uvec3 triangle);

/// Moves a skinned mesh to where its particles are, which are relative to `origin`.
void followParticles(std::span<const VertexBinding> bindings, std::span<const glm::vec3> particles, glm::vec3 origin,
                     PosedMesh& mesh);

/// Fails unless there is a binding for each vertex, and each names particles that exist.
[[nodiscard]] Result<> validate(std::span<const VertexBinding> bindings, int vertexCount, std::size_t particleCount);

} // namespace rigkiln
