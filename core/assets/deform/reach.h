#pragma once

#include "core/assets/rig/pose.h"
#include "core/base/box.h"

namespace rigkiln {

/// How far each joint's vertices reach. It bounds a pose in time that grows with the joints, not the vertices.
class MeshReach {
public:
    explicit MeshReach(const Mesh& mesh);

    /// A box that contains every posed vertex, under any affine joints.
    [[nodiscard]] Box bounds(const MeshPose& pose) const;

private:
    struct Sphere {
        glm::vec3 centre{0};
        float radius = -1; ///< The radius is negative for a joint that moves nothing.
    };

    void measureSpheres(const Mesh& mesh);
    void measureBlends(const Mesh& mesh);
    [[nodiscard]] Box widenForDuals(const Box& linear, const MeshPose& pose, float morphed) const;

    std::vector<Sphere> joints_;
    std::vector<float> morphs_; ///< The furthest that each target moves a vertex.
    bool points_;
    glm::vec2 weightSums_{1}; ///< The least and greatest weight sum; both are 1 except in a point skin.

    // These members bound dual quaternion skinning.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs_; ///< A vertex's first joint, and another of its own.
    float minFirstWeight_ = 1;
    float furthestVertex_ = 0; ///< The greatest distance of a vertex from the mesh's origin.
};

} // namespace rigkiln
