#include "core/assets/cloth/fit.h"

#include "core/base/maths.h"

#include <algorithm>
#include <map>

namespace rigkiln {
namespace {

constexpr std::size_t maxColliders = 12;
constexpr std::size_t minVertices = 8;

/// The direction in which the points spread most, by power iteration.
glm::vec3 longAxis(std::span<const glm::vec3> points, glm::vec3 centre) {
    glm::mat3 spread(0);
    for (const glm::vec3& point : points) {
        spread += glm::outerProduct(point - centre, point - centre);
    }
    glm::vec3 axis = glm::normalize(glm::vec3(0.3f, 0.9f, 0.2f));
    for (int round = 0; round < 40; ++round) {
        axis = unitOr(spread * axis, axis);
    }
    return axis;
}

Collider capsuleAround(std::span<const glm::vec3> points) {
    const glm::vec3 centre = boundsOf(points).centre();
    const glm::vec3 axis = longAxis(points, centre);
    // Each half, lower and upper, has its furthest reach along the axis, and the sum and count of distances from it.
    std::array<glm::vec3, 2> halves{};
    for (const glm::vec3& point : points) {
        const float along = glm::dot(point - centre, axis);
        glm::vec3& half = halves[along < 0 ? 0 : 1];
        half = {std::max(half.x, std::abs(along)), half.y + glm::length(point - centre - axis * along), half.z + 1};
    }
    const glm::vec2 radii = glm::vec2(halves[0].y, halves[1].y) / glm::max(glm::vec2(halves[0].z, halves[1].z), 1.0f);
    // The ends stop a little short, so that the round caps of neighbours overlap at the joint.
    const glm::vec2 reach = glm::max(glm::vec2(halves[0].x, halves[1].x) - 0.7f * radii, 0.0f);
    return {.from = centre - axis * reach.x, .to = centre + axis * reach.y, .fromRadius = radii.x, .toRadius = radii.y};
}

/// The least of the particles' distances from the capsule's axis, less `clearance`, in radii there.
float roomAround(const Collider& capsule, std::span<const glm::vec3> particles, float clearance) {
    const glm::vec3 axis = capsule.to - capsule.from;
    float minimum = std::numeric_limits<float>::infinity();
    for (const glm::vec3& particle : particles) {
        const float along = nearestAlong(particle, capsule.from, capsule.to);
        minimum = std::min(minimum, (glm::distance(particle, capsule.from + axis * along) - clearance) /
                                        glm::mix(capsule.fromRadius, capsule.toRadius, along));
    }
    return minimum;
}

} // namespace

std::vector<Collider> fitColliders(const Rig& rig, std::span<const PosedMesh> rest, std::span<const int> body,
                                   std::span<const glm::vec3> particles, float clearance) {
    std::map<int, std::vector<glm::vec3>> flesh;
    for (const int index : body) {
        const Mesh& mesh = rig.meshes[index];
        for (int i = 0; i < mesh.vertexCount(); ++i) {
            flesh[mesh.joints[std::ranges::max(mesh.influences.of(i), {}, &Influence::weight).joint].node].push_back(
                rest[index].positions[i]);
        }
    }
    const std::vector<std::string> labels = rig.nodeLabels();
    std::multimap<float, Collider> byRoom;
    for (const auto& [node, points] : flesh) {
        Collider capsule = capsuleAround(points);
        if (points.size() >= minVertices && std::min(capsule.fromRadius, capsule.toRadius) > 0) {
            const float room = roomAround(capsule, particles, clearance);
            capsule.joint = labels[node];
            // A mean radius leaves flesh outside, so one that the garment lies on grows to meet it.
            const float scale = room < 1.6f ? std::max(room, 0.6f) : 1;
            capsule.fromRadius *= scale;
            capsule.toRadius *= scale;
            byRoom.emplace(room, capsule);
        }
    }
    std::vector<Collider> nearest;
    for (auto entry = byRoom.begin(); entry != byRoom.end() && nearest.size() < maxColliders; ++entry) {
        nearest.push_back(entry->second);
    }
    return nearest;
}

} // namespace rigkiln
