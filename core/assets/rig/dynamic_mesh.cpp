#include "core/assets/rig/dynamic_mesh.h"

#include "core/base/maths.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <numeric>

namespace rigkiln {
namespace {

void takeRestVertices(Mesh& mesh, const CacheSample& points) {
    CacheSample vertices = verticesOf(mesh, points);
    mesh.positions = std::move(vertices.positions);
    mesh.normals = std::move(vertices.normals);
    mesh.colours = std::move(vertices.colours);
    bindRigidly(mesh);
}

void placeCorners(const CacheSample& points, CacheSample& vertices) {
    for (std::size_t i = 0; i < std::min(points.corners.size(), vertices.positions.size()); ++i) {
        vertices.positions[i] = points.positions[points.corners[i]];
        vertices.normals[i] = points.normals[points.corners[i]];
        if (!points.colours.empty()) {
            vertices.colours[i] = points.colours[points.corners[i]];
        }
    }
}

void placeParticles(const Mesh& unit, const CacheSample& points, CacheSample& vertices) {
    const std::size_t count = unit.positions.size();
    for (std::size_t slot = 0; slot < points.radii.size(); ++slot) {
        for (std::size_t i = 0; i < count && points.radii[slot] > 0; ++i) {
            vertices.positions[slot * count + i] = points.positions[slot] + points.radii[slot] * unit.positions[i];
            vertices.normals[slot * count + i] = unit.normals[i];
            if (!points.colours.empty()) {
                vertices.colours[slot * count + i] = points.colours[slot];
            }
        }
    }
}

} // namespace

Mesh ballShape() {
    Mesh ball;
    for (int i = 0; i < 12; ++i) { // The corners of three golden rectangles.
        glm::vec3 corner(0);
        corner[i / 4] = i % 2 == 0 ? 1 : -1;
        corner[(i / 4 + 1) % 3] = std::numbers::phi_v<float> * (i % 4 < 2 ? 1.0f : -1.0f);
        ball.positions.push_back(glm::normalize(corner));
    }
    ball.normals = ball.positions;
    for (std::uint32_t i = 0; i < 12 * 12 * 12; ++i) {
        const std::array corners{i / 144, i / 12 % 12, i % 12};
        const glm::mat3 at(ball.positions[corners[0]], ball.positions[corners[1]], ball.positions[corners[2]]);
        const bool areNeighbours =
            std::min({glm::dot(at[0], at[1]), glm::dot(at[1], at[2]), glm::dot(at[2], at[0])}) > 0;
        if (corners[0] < std::min(corners[1], corners[2]) && areNeighbours && glm::determinant(at) > 0.1f) {
            ball.indices.append_range(corners);
        }
    }
    return ball;
}

Mesh spriteShape() {
    return {.indices = {0, 1, 2, 2, 1, 3},
            .positions = {{-1, -1, 0}, {1, -1, 0}, {-1, 1, 0}, {1, 1, 0}},
            .normals = std::vector(4, glm::vec3(0, 0, 1)),
            .uvs = {{0, 1}, {1, 1}, {0, 0}, {1, 0}}};
}

void setParticles(Mesh& mesh, ParticleShape shape) {
    mesh.topology = Topology::Particles;
    mesh.particles = std::make_shared<ParticleShape>(std::move(shape));
    const Mesh& unit = mesh.particles->unit;
    const std::size_t slots = mesh.particles->rest.radii.size();
    mesh.indices.clear();
    mesh.uvs.clear();
    for (std::uint32_t slot = 0; slot < slots; ++slot) {
        for (const std::uint32_t index : unit.indices) {
            mesh.indices.push_back(slot * unit.vertexCount() + index);
        }
        mesh.uvs.append_range(unit.uvs);
    }
    mesh.positions.resize(slots * unit.positions.size());
    takeRestVertices(mesh, mesh.particles->rest);
}

void setLooseTriangles(Mesh& mesh, std::size_t triangles, const CacheSample& rest) {
    mesh.topology = Topology::Changing;
    mesh.indices.resize(3 * triangles);
    std::ranges::iota(mesh.indices, 0U);
    mesh.positions.resize(3 * triangles);
    takeRestVertices(mesh, rest);
}

void orderTriangles(CacheSample& sample) {
    meshopt_optimizeVertexCache(sample.corners.data(), sample.corners.data(), sample.corners.size(),
                                sample.positions.size());
}
CacheSample verticesOf(const Mesh& mesh, const CacheSample& points) {
    const std::size_t count = mesh.positions.size();
    // Spare vertices lie on one that is used, so that they add nothing to the bounds.
    const std::size_t used =
        std::ranges::find_if(points.radii, [](float radius) { return radius > 0; }) - points.radii.begin();
    CacheSample vertices{.positions =
                             std::vector(count, used < points.positions.size() ? points.positions[used] : glm::vec3(0)),
                         .normals = std::vector<glm::vec3>(count),
                         .colours = std::vector(points.colours.empty() ? 0 : count, glm::vec3(1))};
    if (mesh.particles) {
        placeParticles(mesh.particles->unit, points, vertices);
    } else {
        placeCorners(points, vertices);
    }
    return vertices;
}

void turnSprites(CacheSample& vertices, const glm::mat3& axes) {
    const Mesh unit = spriteShape();
    for (std::size_t first = 0; first < vertices.positions.size(); first += 4) {
        const std::span corners = std::span(vertices.positions).subspan(first, 4);
        const glm::vec3 centre = (corners[0] + corners[3]) / 2.0f;
        const float radius = glm::distance(corners[0], corners[1]) / 2;
        for (std::size_t i = 0; i < 4 && radius > 0; ++i) {
            corners[i] = centre + axes * unit.positions[i] * radius;
            vertices.normals[first + i] = axes[2];
        }
    }
}

} // namespace rigkiln
