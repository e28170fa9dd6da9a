#include "core/assets/deform/travel.h"

#include "core/assets/deform/deform.h"
#include "core/assets/rig/frame_times.h"
#include "core/base/views.h"

namespace rigkiln {
namespace {

/// Meshes and vertices of the body's lowest twentieth at rest.
std::vector<std::pair<int, int>> findSoles(std::span<const PosedMesh> rest, std::span<const int> meshes,
                                           const Box& box) {
    constexpr std::size_t maxVertices = 200;
    std::vector<std::pair<int, int>> soles;
    for (const int mesh : meshes) {
        for (int vertex = 0; vertex < std::ssize(rest[mesh].positions); ++vertex) {
            if (rest[mesh].positions[vertex].y <= box.min.y + 0.05f * box.size().y) {
                soles.emplace_back(mesh, vertex);
            }
        }
    }
    return {std::from_range, chunks(soles, 1 + soles.size() / maxVertices) |
                                 std::views::transform([](auto some) { return some.front(); })};
}

glm::vec3 medianVelocity(std::vector<glm::vec3> velocities) {
    glm::vec3 median(0);
    for (const int axis : {0, 2}) {
        const auto middle = velocities.begin() + std::ssize(velocities) / 2;
        std::ranges::nth_element(velocities, middle, {}, [axis](glm::vec3 own) { return own[axis]; });
        median[axis] = (*middle)[axis];
    }
    return median;
}

} // namespace

glm::vec3 findTravel(const Rig& rig, std::span<const int> meshes, int clip, float from, float to) {
    if (clip == restPose || to <= from) {
        return glm::vec3(0);
    }
    const std::vector<PosedMesh> rest = deformRig(rig, evaluatePose(rig));
    Box box;
    std::ranges::for_each(meshes, [&](int mesh) { box.add(boundsOf(rest[mesh].positions)); });
    const std::vector<std::pair<int, int>> soles = findSoles(rest, meshes, box);

    const auto count = static_cast<int>(std::min<std::int64_t>(frameCountFor(to - from, 60), 600));
    std::vector<glm::vec3> paths; // It has all soles for one frame after another.
    for (int frame = 0; frame < count; ++frame) {
        const Pose pose = evaluatePose(rig, clip, from + frameTime(frame, count, to - from));
        for (const auto& [mesh, vertex] : soles) {
            paths.push_back(deformVertex(rig.meshes[mesh], pose[mesh], vertex).position);
        }
    }
    // A sole is planted while it is as low as the soles get.
    const float planted = std::max(boundsOf(paths).min.y, box.min.y) + 0.012f * box.diagonal();
    std::vector<glm::vec3> velocities;
    for (std::size_t i = soles.size(); i < paths.size(); ++i) {
        const glm::vec3 before = paths[i - soles.size()];
        if (std::max(before.y, paths[i].y) < planted) {
            velocities.push_back((before - paths[i]) * glm::vec3(1, 0, 1) / frameTime(1, count, to - from));
        }
    }
    const glm::vec3 travel = velocities.empty() ? glm::vec3(0) : medianVelocity(velocities);
    const auto agreeing = std::ranges::count_if(
        velocities, [&](glm::vec3 own) { return glm::distance(own, travel) < 0.8f * glm::length(travel); });
    const bool isSure = 2 * agreeing > std::ssize(velocities) && glm::length(travel) > 0.04f * box.diagonal();
    return isSure ? travel : glm::vec3(0);
}

} // namespace rigkiln
