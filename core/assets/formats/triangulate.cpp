#include "core/assets/formats/triangulate.h"

#include <algorithm>
#include <numeric>

namespace rigkiln {

std::vector<std::uint32_t> triangulate(std::span<const glm::vec3> corners) {
    glm::dvec3 normal(0);
    for (std::size_t i = 2; i < corners.size(); ++i) {
        normal += glm::cross(glm::dvec3(corners[i - 1] - corners[0]), glm::dvec3(corners[i] - corners[0]));
    }
    const auto turn = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
        return glm::dot(glm::cross(glm::dvec3(corners[b] - corners[a]), glm::dvec3(corners[c] - corners[a])), normal);
    };

    std::vector<std::uint32_t> left(corners.size());
    std::ranges::iota(left, 0U);
    std::vector<std::uint32_t> triangles;
    // Clips ears: corners that turn the polygon's way, with no other inside. A polygon that crosses itself may have
    // none, and a huge one is not searched for long; what is left becomes a fan.
    std::int64_t steps =
        200 * std::ssize(corners) + std::min<std::int64_t>(4 * std::ssize(corners) * std::ssize(corners), 4'000'000);
    for (std::size_t at = 1; left.size() > 3 && (steps -= std::ssize(left)) > 0; at %= left.size()) {
        const std::array ear{left[(at + left.size() - 1) % left.size()], left[at], left[(at + 1) % left.size()]};
        const auto isInside = [&](std::uint32_t other) {
            const bool isOwn =
                std::ranges::any_of(ear, [&](std::uint32_t corner) { return corners[corner] == corners[other]; });
            return !isOwn && turn(ear[0], ear[1], other) >= 0 && turn(ear[1], ear[2], other) >= 0 &&
                   turn(ear[2], ear[0], other) >= 0;
        };
        if (turn(ear[0], ear[1], ear[2]) > 0 && std::ranges::none_of(left, isInside)) {
            triangles.insert(triangles.end(), ear.begin(), ear.end());
            left.erase(left.begin() + static_cast<std::ptrdiff_t>(at));
        } else {
            ++at;
        }
    }
    for (std::size_t i = 2; i < left.size(); ++i) {
        triangles.insert(triangles.end(), {left[0], left[i - 1], left[i]});
    }
    return triangles;
}

} // namespace rigkiln
