#include "core/assets/cloth/binding.h"

#include "core/base/maths.h"

namespace rigkiln {

glm::mat3 triangleFrame(std::span<const glm::vec3> particles, glm::uvec3 triangle) {
    const glm::vec3 edge = particles[triangle.y] - particles[triangle.x];
    const glm::vec3 normal = unitOr(glm::cross(edge, particles[triangle.z] - particles[triangle.x]));
    const glm::vec3 along = unitOr(edge);
    return normal == glm::vec3(0) ? glm::mat3(1) : glm::mat3(along, glm::cross(normal, along), normal);
}

VertexBinding bindVertex(const PosedVertex& vertex, std::span<const glm::vec3> rest, glm::uvec3 triangle) {
    const glm::mat3 frame = triangleFrame(rest, triangle);
    const glm::dvec3 origin = rest[triangle.x];
    const glm::dmat3 axes(glm::dvec3(rest[triangle.y]) - origin, glm::dvec3(rest[triangle.z]) - origin, frame[2]);
    const glm::vec3 place =
        glm::determinant(axes) == 0 ? glm::dvec3(0) : glm::inverse(axes) * (glm::dvec3(vertex.position) - origin);
    return {.particles = triangle, .barycentric = place, .offset = place.z, .normal = {vertex.normal * frame, 0}};
}

void followParticles(std::span<const VertexBinding> bindings, std::span<const glm::vec3> particles, glm::vec3 origin,
                     PosedMesh& mesh) {
    for (std::size_t i = 0; i < bindings.size(); ++i) {
        const VertexBinding& binding = bindings[i];
        const glm::mat3 frame = triangleFrame(particles, binding.particles);
        const glm::vec3 a = particles[binding.particles.x];
        const glm::vec3 place = a + binding.barycentric.x * (particles[binding.particles.y] - a) +
                                binding.barycentric.y * (particles[binding.particles.z] - a) +
                                binding.offset * frame[2];
        mesh.positions[i] = glm::mix(mesh.positions[i], place + origin, binding.follow);
        mesh.normals[i] = unitOr(glm::mix(mesh.normals[i], frame * glm::vec3(binding.normal), binding.follow));
    }
}

Result<> validate(std::span<const VertexBinding> bindings, int vertexCount, std::size_t particleCount) {
    if (std::ssize(bindings) != vertexCount) {
        return fail("{} bindings were given for a mesh of {} vertices", bindings.size(), vertexCount);
    }
    for (const VertexBinding& binding : bindings) {
        if (glm::any(glm::greaterThanEqual(binding.particles, glm::uvec3(particleCount)))) {
            return fail("a vertex is bound to a particle past the last of {}", particleCount);
        }
    }
    return {};
}

} // namespace rigkiln
