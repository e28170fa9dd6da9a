#pragma once

#include "core/assets/deform/deform.h"
#include "core/base/result.h"

namespace rigkiln {

/// How a drawn vertex follows a triangle of particles. The layout is that of render/shaders/cloth_bind.comp.
struct VertexBinding {
    glm::uvec3 particles{0};  ///< The triangle's particles; if all are one, the vertex does not turn.
    float follow = 1;         ///< The cloth's weight, from 0 (skin only) to 1 (cloth only).
    glm::vec2 barycentric{0}; ///< The weights of corners 2 and 3; they may lie outside 0 to 1.
    float offset = 0;         ///< The distance along the triangle's normal, in world units.
    float unused = 0;
    glm::vec4 normal{0}; ///< The vertex's rest normal, in the triangle's frame.
};

/// A triangle's frame, whose columns run along its first edge, across that edge, and along its normal. It is the
/// identity for a triangle with no area.
[[nodiscard]] glm::mat3 triangleFrame(std::span<const glm::vec3> particles, glm::uvec3 triangle);

/// The binding that gives exactly `vertex` while the particles are at `rest`.
[[nodiscard]] VertexBinding bindVertex(const PosedVertex& vertex, std::span<const glm::vec3> rest, glm::uvec3 triangle);

/// Moves a skinned mesh to where its particles are, which are relative to `origin`.
void followParticles(std::span<const VertexBinding> bindings, std::span<const glm::vec3> particles, glm::vec3 origin,
                     PosedMesh& mesh);

/// Fails unless there is a binding for each vertex, and each names particles that exist.
[[nodiscard]] Result<> validate(std::span<const VertexBinding> bindings, int vertexCount, std::size_t particleCount);

} // namespace rigkiln
