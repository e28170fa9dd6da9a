#pragma once

#include <glm/glm.hpp>

#include <span>
#include <vector>

namespace rigkiln {

/// Three of a polygon's corners for each triangle, wound as it is. It may be concave, and need not be quite flat.
[[nodiscard]] std::vector<std::uint32_t> triangulate(std::span<const glm::vec3> corners);

} // namespace rigkiln
