#pragma once

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

namespace rigkiln {

/// Scales, then rotates, then translates.
struct Transform {
    glm::vec3 translation{0};
    glm::quat rotation{1, 0, 0, 0};
    glm::vec3 scale{1};

    [[nodiscard]] glm::mat4 matrix() const {
        const glm::mat3 r = glm::mat3_cast(rotation);
        return {glm::vec4(r[0] * scale.x, 0), glm::vec4(r[1] * scale.y, 0), glm::vec4(r[2] * scale.z, 0),
                glm::vec4(translation, 1)};
    }
};

/// The nearest transform to an affine matrix: shear is lost, and a mirror becomes a negative x scale.
[[nodiscard]] inline Transform decompose(const glm::mat4& matrix) {
    Transform result;
    glm::mat3 axes(matrix);
    result.translation = matrix[3];
    result.scale = {glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])};
    if (glm::determinant(axes) < 0) {
        result.scale.x = -result.scale.x;
    }
    if (result.scale.x != 0 && result.scale.y != 0 && result.scale.z != 0) {
        axes = {axes[0] / result.scale.x, axes[1] / result.scale.y, axes[2] / result.scale.z};
        result.rotation = glm::normalize(glm::quat_cast(axes));
    }
    return result;
}

} // namespace rigkiln
