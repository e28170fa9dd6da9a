#pragma once

#include "core/base/box.h"
#include "core/rig/pose.h"

namespace rigkiln {

/// How far each joint's vertices reach. It bounds a pose in time that grows with the joints, not the vertices.
class MeshReach {
public:
    explicit MeshReach(const Mesh& mesh);

    /// Contains every posed vertex, under any affine joints.
    [[nodiscard]] Box bounds(const MeshPose& pose) const;

private:
    struct Sphere {
        glm::vec3 centre{0};
        float radius = -1; ///< Negative for a joint that moves nothing.
    };

    void measureSpheres(const Mesh& mesh);
    void measureBlends(const Mesh& mesh);
    [[nodiscard]] Box widenForDuals(const Box& linear, const MeshPose& pose, float morphed) const;

    std::vector<Sphere> joints_;
    std::vector<float> morphs_; ///< The furthest that each target moves a vertex.
    bool points_;
    glm::vec2 weightSums_{1}; ///< The least and greatest of any vertex; not 1 only in a point skin.

    // For dual quaternions.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs_; ///< A vertex's first joint, and another of its own.
    float leastFirstWeight_ = 1;
    float furthestVertex_ = 0; ///< From the mesh's origin.
};

} // namespace rigkiln
