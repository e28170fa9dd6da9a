#include "core/assets/cloth/solver/surface.h"

#include "core/base/box.h"

#include <algorithm>
#include <bit>
#include <set>

namespace rigkiln {
namespace {

constexpr std::uint32_t childrenPerNode = 4;

/// Orders triangles so that each aligned run of a power of two lies close together.
void sortByPlace(std::span<ClothSurface::Triangle> triangles, std::span<const glm::vec3> rest) {
    if (triangles.size() <= childrenPerNode) {
        return;
    }
    const auto placeOf = [&](const ClothSurface::Triangle& own) {
        return rest[own.corners.x] + rest[own.corners.y] + rest[own.corners.z];
    };
    Box box;
    std::ranges::for_each(triangles, [&](const ClothSurface::Triangle& own) { box.add(placeOf(own)); });
    const int axis = std::ranges::max({0, 1, 2}, {}, [&](int own) { return box.size()[own]; });
    std::ranges::stable_sort(triangles, {}, [&](const ClothSurface::Triangle& own) { return placeOf(own)[axis]; });
    const std::size_t half = std::bit_floor(triangles.size() - 1);
    sortByPlace(triangles.first(half), rest);
    sortByPlace(triangles.subspan(half), rest);
}

void shareOutFeatures(std::span<ClothSurface::Triangle> triangles) {
    std::set<std::pair<std::uint32_t, std::uint32_t>> taken; // A corner is an edge from itself to itself.
    for (ClothSurface::Triangle& triangle : triangles) {
        for (int i = 0; i < 3; ++i) {
            const std::uint32_t corner = triangle.corners[i];
            triangle.owned |= taken.emplace(corner, corner).second ? 1U << i : 0;
            triangle.owned |= taken.insert(std::minmax(corner, triangle.corners[(i + 1) % 3])).second ? 8U << i : 0;
        }
    }
}

void buildTree(ClothSurface& surface) {
    std::vector<ClothSurface::Node>& nodes = surface.nodes;
    nodes.resize(surface.triangles.size());
    for (std::uint32_t first = 0;;) {
        const auto end = static_cast<std::uint32_t>(nodes.size());
        surface.levels.push_back(end);
        if (end - first <= 1) {
            break;
        }
        for (; first < end; first = std::min(first + childrenPerNode, end)) {
            nodes.push_back({first, std::min(childrenPerNode, end - first)});
        }
    }
    for (std::size_t parent = nodes.size(); parent-- > 0;) {
        const auto [first, count, next] = nodes[parent];
        for (std::uint32_t child = first; child < first + count; ++child) {
            nodes[child].next = child + 1 < first + count ? child + 1 : next;
        }
    }
}

} // namespace

float meanEdgeLength(std::span<const glm::vec3> rest, std::span<const std::uint32_t> indices) {
    double sum = 0;
    for (std::size_t i = 0; i < indices.size(); ++i) {
        sum += glm::distance(rest[indices[i]], rest[indices[i - i % 3 + (i + 1) % 3]]);
    }
    return static_cast<float>(sum / static_cast<double>(std::max<std::size_t>(indices.size(), 1)));
}

ClothSurface makeSurface(std::span<const glm::vec3> rest, std::span<const std::uint32_t> indices, float thickness) {
    ClothSurface surface{.edgeLength = meanEdgeLength(rest, indices)};
    surface.gap = std::clamp(thickness, 0.12f * surface.edgeLength, 0.3f * surface.edgeLength);
    for (std::size_t i = 0; i < indices.size(); i += 3) {
        surface.triangles.push_back({{indices[i], indices[i + 1], indices[i + 2]}});
    }
    sortByPlace(surface.triangles, rest);
    shareOutFeatures(surface.triangles);
    buildTree(surface);
    return surface;
}

} // namespace rigkiln
