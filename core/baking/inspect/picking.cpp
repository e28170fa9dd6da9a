#include "core/baking/inspect/picking.h"

namespace rigkiln {

RigLocation pickVertex(const Rig& rig, std::span<const PosedMesh> posed, const std::set<std::string>& hidden,
                       glm::vec3 origin, glm::vec3 direction) {
    RigLocation location;
    double nearest = INFINITY;
    for (int index = 0; index < std::ssize(posed); ++index) {
        const Mesh& mesh = rig.meshes[index];
        const bool doubleSided = rig.materials[mesh.material].doubleSided;
        const std::size_t count = hidden.contains(mesh.name) ? 0 : mesh.indices.size();
        for (std::size_t i = 0; i < count; i += 3) {
            const std::span corners = std::span(mesh.indices).subspan(i, 3);
            const auto at = [&](std::uint32_t vertex) { return glm::dvec3(posed[index].positions[vertex]); };
            // origin + t * direction = a + u * (b - a) + v * (c - a), for u, v and t.
            const glm::dmat3 system(at(corners[1]) - at(corners[0]), at(corners[2]) - at(corners[0]), -direction);
            const double facing = glm::determinant(system);
            const glm::dvec3 hit = glm::inverse(system) * (glm::dvec3(origin) - at(corners[0]));
            if ((facing > 0 || doubleSided) && hit.x >= 0 && hit.y >= 0 && hit.x + hit.y <= 1 && hit.z > 0 &&
                hit.z < nearest) {
                nearest = hit.z;
                const glm::dvec3 point = glm::dvec3(origin) + hit.z * glm::dvec3(direction);
                location = {.mesh = index,
                            .vertex = static_cast<int>(std::ranges::min(
                                corners, {}, [&](std::uint32_t vertex) { return glm::distance(at(vertex), point); }))};
            }
        }
    }
    return location;
}

std::vector<int> meshesOf(const Rig& rig, const RigLocation& location) {
    std::vector<bool> below(rig.nodes.size());
    for (int node = 0; node < std::ssize(below); ++node) {
        below[node] = node == location.node || (rig.nodes[node].parent >= 0 && below[rig.nodes[node].parent]);
    }
    std::vector<int> meshes;
    for (int index = 0; index < std::ssize(rig.meshes); ++index) {
        const Mesh& mesh = rig.meshes[index];
        const auto moves = [&](const Influence& influence) { return below[mesh.joints[influence.joint].node]; };
        if (location.mesh >= 0 ? index == location.mesh
                               : mesh.material == location.material || below[mesh.node] ||
                                     std::ranges::any_of(mesh.influences.items, moves)) {
            meshes.push_back(index);
        }
    }
    return meshes;
}

} // namespace rigkiln
