#include "core/assets/cloth/fit.h"

#include "core/assets/cloth/enclose.h"
#include "core/base/maths.h"
#include "core/base/parallel.h"

#include <algorithm>
#include <map>

namespace rigkiln {
namespace {

constexpr std::size_t maxColliders = 32;
constexpr std::size_t maxPoints = 300;
constexpr std::size_t minPoints = 8;

/// Points on the body's surface, by the node that moves each most.
using BodyParts = std::map<int, std::vector<glm::vec3>>;

/// Adds each triangle's corners, and the middles of its edges, where a coarse mesh passes from one joint to the next.
void addSurfacePoints(const Mesh& mesh, const PosedMesh& rest, BodyParts& parts) {
    const auto nodeOf = [&](std::uint32_t vertex) {
        return mesh.joints[std::ranges::max(mesh.influences.of(vertex), {}, &Influence::weight).joint].node;
    };
    const std::size_t stride = 1 + mesh.indices.size() / 200'000;
    for (std::size_t i = 0; i < mesh.indices.size(); i += stride) {
        const std::uint32_t vertex = mesh.indices[i];
        const glm::vec3 next = rest.positions[mesh.indices[i - i % 3 + (i + 1) % 3]];
        parts[nodeOf(vertex)].append_range(std::array{rest.positions[vertex], (rest.positions[vertex] + next) / 2.0f});
    }
}

/// Keeps a point in each cell of a grid, so that fine details count no more than large faces.
std::vector<glm::vec3> thinned(std::span<const glm::vec3> points) {
    const Box box = boundsOf(points);
    for (float cell = box.diagonal() / 24;; cell *= 1.2f) {
        std::map<std::array<int, 3>, glm::vec3> outermost;
        for (const glm::vec3& point : points) {
            const glm::ivec3 at = cell > 0 ? glm::floor((point - box.min) / cell) : glm::vec3(0);
            glm::vec3& kept = outermost.try_emplace({at.x, at.y, at.z}, point).first->second;
            kept = glm::distance(point, box.centre()) > glm::distance(kept, box.centre()) ? point : kept;
        }
        if (outermost.size() <= maxPoints) {
            return {std::from_range, std::views::values(outermost)};
        }
    }
}

/// Gives the points of fingers and other small parts to the part above them.
void mergeSmallParts(const Rig& rig, float smallest, BodyParts& parts) {
    const auto keys = std::views::keys(parts) | std::views::reverse;
    std::map<int, float> sizes;
    for (const auto& [node, points] : parts) {
        sizes[node] = boundsOf(points).diagonal();
    }
    for (const int node : std::vector(std::from_range, keys)) {
        int above = rig.nodes[node].parent;
        while (above >= 0 && !parts.contains(above)) {
            above = rig.nodes[above].parent;
        }
        if (above >= 0 && sizes[node] < smallest) {
            parts[above].append_range(parts.extract(node).mapped());
        }
    }
}

/// Skinned meshes are the body. A rigid one joins it if it hangs right on a part of about its size, as a helmet does.
BodyParts findParts(const Rig& rig, std::span<const PosedMesh> rest, std::span<const int> body) {
    BodyParts parts;
    for (const int mesh : body) {
        if (!rig.meshes[mesh].rigid) {
            addSurfacePoints(rig.meshes[mesh], rest[mesh], parts);
        }
    }
    std::map<int, Box> skinned;
    for (const auto& [node, points] : parts) {
        skinned[node] = boundsOf(points);
    }
    for (const int mesh : body) {
        const Mesh& own = rig.meshes[mesh];
        const auto part = skinned.find(skinned.contains(own.node) ? own.node : rig.nodes[own.node].parent);
        if (own.rigid && skinned.empty()) {
            addSurfacePoints(own, rest[mesh], parts);
        } else if (own.rigid && part != skinned.end()) {
            Box both = boundsOf(rest[mesh].positions);
            if (both.add(part->second); both.diagonal() < 1.6f * part->second.diagonal()) {
                parts[part->first].append_range(rest[mesh].positions);
            }
        }
    }
    return parts;
}

/// Finds which of some particles is deepest in a capsule at rest, beyond what its pin holds it at.
glm::vec4 findIntruder(const Garment& garment, std::span<const Particle* const> particles,
                       const PosedCollider& capsule) {
    const float clearance = garment.parameters.clearance();
    glm::vec4 deepest(0);
    for (const Particle* particle : particles) {
        if (float depth = clearance - capsule.distanceTo(particle->rest); depth > deepest.w) {
            depth -= particle->depthHeld(capsule, garment.particles[particle->anchor].rest, clearance);
            deepest = depth > deepest.w ? glm::vec4(particle->rest, depth) : deepest;
        }
    }
    return deepest;
}

} // namespace

std::vector<Collider> fitColliders(const Rig& rig, std::span<const PosedMesh> rest, std::span<const int> body,
                                   const Garment& garment) {
    BodyParts parts = findParts(rig, rest, body);
    Box whole;
    std::ranges::for_each(parts, [&](const auto& part) { whole.add(boundsOf(part.second)); });
    mergeSmallParts(rig, 0.05f * whole.diagonal(), parts);

    std::vector<const Particle*> cloth;
    for (std::size_t i = 0; i < garment.particles.size(); i += 1 + garment.particles.size() / 2000) {
        if (garment.particles[i].inverseMass > 0) {
            cloth.push_back(&garment.particles[i]);
        }
    }
    const std::vector<std::string> labels = rig.nodeLabels();
    const std::vector<std::pair<int, std::vector<glm::vec3>>> listed(parts.begin(), parts.end());
    std::vector<std::pair<float, std::vector<Collider>>> fitted(listed.size()); // Each has its distance from the cloth.
    parallelEach(listed.size(), [&](std::size_t i) {
        const std::vector<glm::vec3> points = thinned(listed[i].second);
        const Box box = boundsOf(points);
        const auto distanceOf = [&](const Particle* own) {
            return glm::distance(own->rest, glm::clamp(own->rest, box.min, box.max));
        };
        if (points.size() < minPoints || cloth.empty()) {
            return;
        }
        fitted[i].first = std::ranges::min(std::views::transform(cloth, distanceOf));
        const std::vector near(std::from_range, std::views::filter(cloth, [&](const Particle* own) {
                                   return distanceOf(own) < 0.3f * box.diagonal();
                               }));
        const auto intruder = [&](const PosedCollider& capsule) { return findIntruder(garment, near, capsule); };
        // A part that the garment lies on must fit closely. One that it only brushes gets a single capsule.
        const float tolerance = fitted[i].first < 0.03f * whole.diagonal() ? 0.004f * whole.diagonal() : unlimited;
        for (const PosedCollider& own : enclose(points, {intruder, tolerance})) {
            fitted[i].second.push_back({labels[listed[i].first], own.from, own.to, own.fromRadius, own.toRadius});
        }
    });
    std::ranges::stable_sort(fitted, {}, [](const auto& part) { return part.first; });
    std::vector<Collider> nearest;
    for (const std::vector<Collider>& part : std::views::values(fitted)) {
        if (nearest.size() + part.size() <= maxColliders) {
            nearest.append_range(part);
        }
    }
    return nearest;
}

} // namespace rigkiln
