#include "core/assets/cloth/proxy.h"

#include "core/assets/rig/subdivide.h"
#include "core/base/parallel.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <set>

namespace rigkiln {
namespace {

/// Drops slivers, whose normals are noise, and repeats, such as the backs of a two-sided sheet.
std::vector<std::uint32_t> soundTriangles(std::span<const glm::vec3> positions,
                                          std::span<const std::uint32_t> indices) {
    std::vector<std::uint32_t> kept;
    std::set<std::array<std::uint32_t, 3>> seen;
    for (std::size_t i = 0; i < indices.size(); i += 3) {
        std::array corners{indices[i], indices[i + 1], indices[i + 2]};
        const glm::vec3 a = positions[corners[1]] - positions[corners[0]];
        const glm::vec3 b = positions[corners[2]] - positions[corners[0]];
        std::ranges::sort(corners);
        if (glm::length(glm::cross(a, b)) > 1e-4f * std::max(glm::dot(a, a), glm::dot(b, b)) &&
            seen.insert(corners).second) {
            kept.insert(kept.end(), &indices[i], &indices[i] + 3);
        }
    }
    return kept;
}

std::vector<std::uint32_t> reduced(std::span<const glm::vec3> positions, std::vector<std::uint32_t> indices,
                                   int particles, const std::vector<bool>& pinned) {
    const std::size_t used = std::set(indices.begin(), indices.end()).size();
    if (std::cmp_less_equal(used, particles)) {
        return indices;
    }
    std::vector<unsigned char> locked(positions.size());
    for (std::size_t i = 0; i < indices.size() && !pinned.empty(); ++i) {
        const std::uint32_t* corners = &indices[i - i % 3];
        locked[indices[i]] |=
            pinned[indices[i]] && !(pinned[corners[0]] && pinned[corners[1]] && pinned[corners[2]]) ? 1 : 0;
    }
    const std::size_t wanted = std::min<std::size_t>(particles + std::ranges::count(locked, 1) / 2, used);
    std::vector<std::uint32_t> fewer(indices.size());
    // Cloth needs even triangles all over, flat parts too, and each strand of hair however thin.
    constexpr float errorLimit = 0.05f;
    fewer.resize(meshopt_simplifyWithAttributes(fewer.data(), indices.data(), indices.size(), &positions[0].x,
                                                positions.size(), sizeof(glm::vec3), nullptr, 0, nullptr, 0,
                                                locked.data(), indices.size() / 3 * wanted / used * 3, errorLimit,
                                                meshopt_SimplifyRegularize, nullptr));
    fewer = soundTriangles(positions, fewer);
    return fewer.empty() ? std::move(indices) : std::move(fewer);
}

} // namespace

std::vector<std::uint32_t> findPieces(std::span<const glm::vec3> positions, std::span<const std::uint32_t> indices) {
    std::vector<std::uint32_t> parents = firstAtSamePlace(positions);
    const auto rootOf = [&](std::uint32_t vertex) {
        while (parents[vertex] != vertex) {
            vertex = parents[vertex] = parents[parents[vertex]];
        }
        return vertex;
    };
    for (std::size_t i = 0; i < indices.size(); ++i) {
        const std::uint32_t root = rootOf(indices[i - i % 3]);
        parents[rootOf(indices[i])] = root;
    }
    for (std::uint32_t vertex = 0; vertex < parents.size(); ++vertex) {
        parents[vertex] = rootOf(vertex);
    }
    return parents;
}

Mesh subdividedUpTo(Mesh mesh, int particles) {
    const auto placesOf = [](const Mesh& own) {
        return std::ssize(std::set(std::from_range, firstAtSamePlace(own.positions)));
    };
    // Splitting at least doubles the places of a mesh that has any area.
    for (std::ptrdiff_t places = placesOf(mesh); 2 * places <= particles;) {
        Mesh finer = subdivided(mesh);
        const std::ptrdiff_t before = std::exchange(places, placesOf(finer));
        if (places > particles || places < 2 * before) {
            break;
        }
        mesh = std::move(finer);
    }
    return mesh;
}

Proxy::Proxy(std::span<const glm::vec3> positions, std::span<const std::uint32_t> indices, int particles,
             const std::vector<bool>& pinned)
    : particleOf_(positions.size(), -1) {
    const std::vector<std::uint32_t> twins = firstAtSamePlace(positions);
    std::vector<std::uint32_t> welded(indices.size());
    std::ranges::transform(indices, welded.begin(), [&](std::uint32_t vertex) { return twins[vertex]; });
    pieces_ = findPieces(positions, indices);
    for (const std::uint32_t vertex : reduced(positions, soundTriangles(positions, welded), particles, pinned)) {
        if (particleOf_[vertex] < 0) {
            particleOf_[vertex] = static_cast<int>(rest_.size());
            rest_.push_back(positions[vertex]);
            sources_.push_back(vertex);
        }
        indices_.push_back(particleOf_[vertex]);
    }
    for (std::size_t vertex = 0; vertex < twins.size(); ++vertex) {
        particleOf_[vertex] = particleOf_[twins[vertex]];
    }
    fans_.resize(rest_.size());
    for (std::size_t i = 0; i < indices_.size(); ++i) {
        const std::uint32_t* corners = &indices_[i - i % 3];
        fans_[indices_[i]].emplace_back(corners[0], corners[1], corners[2]);
    }
}

std::uint32_t Proxy::nearestParticle(glm::vec3 point, std::optional<std::uint32_t> piece) const {
    std::pair<bool, float> best(true, std::numeric_limits<float>::infinity());
    std::uint32_t nearest = 0;
    for (std::uint32_t i = 0; i < rest_.size(); ++i) {
        if (const std::pair rank(piece && pieces_[sources_[i]] != *piece, glm::dot(rest_[i] - point, rest_[i] - point));
            rank < best) {
            best = rank;
            nearest = i;
        }
    }
    return nearest;
}

/// The triangle nearest to `point`, among those that touch the triangles around `particle`.
glm::uvec3 Proxy::nearestTriangle(glm::vec3 point, std::uint32_t particle) const {
    constexpr std::size_t maxFanCorners = 12; // Keeps a pole with thousands of triangles from taking for ever.
    const auto fanOf = [&](std::uint32_t hub) {
        return std::span(fans_[hub]).first(std::min(fans_[hub].size(), maxFanCorners));
    };
    glm::uvec3 nearest = fans_[particle][0];
    float minimum = std::numeric_limits<float>::infinity();
    for (const glm::uvec3 around : fanOf(particle)) {
        for (const std::uint32_t hub : {around.x, around.y, around.z}) {
            for (const glm::uvec3 triangle : fanOf(hub)) {
                // Clamped weights give a point of the triangle that is the nearest, or close to it.
                const glm::vec2 uv = bindVertex({point, {}}, rest_, triangle).barycentric;
                const glm::vec3 weights = glm::max(glm::vec3(1 - uv.x - uv.y, uv), 0.0f);
                const glm::vec3 inside = glm::mat3(rest_[triangle.x], rest_[triangle.y], rest_[triangle.z]) * weights /
                                         (weights.x + weights.y + weights.z);
                if (const float distance = glm::distance(inside, point); distance < minimum) {
                    minimum = distance;
                    nearest = triangle;
                }
            }
        }
    }
    return nearest;
}

std::vector<VertexBinding> Proxy::bind(const PosedMesh& mesh, bool own) const {
    std::vector<VertexBinding> bindings(mesh.positions.size());
    parallelRuns(bindings.size(), 256, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const glm::vec3 point = mesh.positions[i];
            const glm::uvec3 triangle =
                own && particleOf_[i] >= 0
                    ? fans_[particleOf_[i]][0]
                    : nearestTriangle(point, nearestParticle(point, own ? std::optional(pieces_[i]) : std::nullopt));
            bindings[i] = bindVertex({point, mesh.normals[i]}, rest_, triangle);
        }
    });
    return bindings;
}

} // namespace rigkiln
