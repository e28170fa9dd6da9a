#pragma once

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

namespace rigkiln {

/// The rotation that best takes some points to others, both counted from their centres. `covariance` is the sum of each
/// later point times its earlier one transposed. Where that leaves a choice, as for points in a line, the result is the
/// nearest to `guess`.
[[nodiscard]] glm::quat bestRotation(const glm::dmat3& covariance, glm::quat guess);

} // namespace rigkiln
