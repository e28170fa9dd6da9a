#pragma once

#include <glm/glm.hpp>

#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace rigkiln {

/// A rectangle that is looked at along its normal.
struct FlatView {
    glm::vec3 centre;
    glm::mat3 axes;     ///< Right, up and towards the viewer.
    glm::vec2 halfSize; ///< Along the first two axes.
    int side;           ///< It is sampled at so many points each way.
};

/// Where a line of sight meets a triangle.
struct SurfaceHit {
    glm::uvec3 triangle{0};
    glm::vec3 weights{0}; ///< The weight of each corner.
    bool isBack = false;
};

/// Returns the nearest hit at each of a view's points, with rows from the top. Hits that are not `isSolid` are passed.
[[nodiscard]] std::vector<std::optional<SurfaceHit>>
nearestHits(const FlatView& view, std::span<const glm::vec3> positions, std::span<const glm::uvec3> triangles,
            const std::function<bool(const SurfaceHit&)>& isSolid = {});

} // namespace rigkiln
