#include "core/deform/reach.h"

#include "core/base/maths.h"

namespace rigkiln {

MeshReach::MeshReach(const Mesh& mesh) : joints_(mesh.joints.size()), morphs_(mesh.morphTargets.size()) {
    std::vector<Box> boxes(mesh.joints.size());
    for (int vertex = 0; vertex < mesh.vertexCount(); ++vertex) {
        for (const Influence& influence : mesh.influences.of(vertex)) {
            boxes[influence.joint].add(mesh.positions[vertex]);
        }
    }
    for (int vertex = 0; vertex < mesh.vertexCount(); ++vertex) {
        for (const Influence& influence : mesh.influences.of(vertex)) {
            Sphere& sphere = joints_[influence.joint];
            sphere.centre = boxes[influence.joint].centre();
            sphere.radius = std::max(sphere.radius, glm::distance(sphere.centre, mesh.positions[vertex]));
        }
    }
    for (const MorphDelta& delta : mesh.morphDeltas.items) {
        morphs_[delta.target] = std::max(morphs_[delta.target], glm::length(delta.position));
    }
}

Box MeshReach::bounds(const MeshPose& pose) const {
    float morphed = 0;
    for (std::size_t i = 0; i < morphs_.size(); ++i) {
        morphed += std::abs(pose.morphWeights[i]) * morphs_[i];
    }
    Box box;
    for (std::size_t i = 0; i < joints_.size(); ++i) {
        if (joints_[i].radius < 0) {
            continue;
        }
        // A unit sphere's image reaches along each axis as far as that row of the matrix is long, shear or not.
        const glm::mat3 rows = glm::transpose(glm::mat3(pose.joints[i]));
        const glm::vec3 stretch(glm::length(rows[0]), glm::length(rows[1]), glm::length(rows[2]));
        const glm::vec3 centre = transformPoint(pose.joints[i], joints_[i].centre);
        box.add(centre - stretch * (joints_[i].radius + morphed));
        box.add(centre + stretch * (joints_[i].radius + morphed));
    }
    return box;
}

} // namespace rigkiln
