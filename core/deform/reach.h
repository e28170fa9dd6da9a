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
    std::vector<Sphere> joints_;
    std::vector<float> morphs_; ///< The furthest that each target moves a vertex.
};

} // namespace rigkiln
