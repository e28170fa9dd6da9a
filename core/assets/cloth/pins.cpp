#include "core/assets/cloth/pins.h"

#include "core/assets/cloth/proxy.h"
#include "core/base/box.h"
#include "core/base/text.h"

#include <map>
#include <set>

namespace rigkiln {
namespace {

/// Pins those of `vertices` that are at the side of them which the rule names.
void pinSide(std::span<const std::uint32_t> vertices, std::span<const glm::vec3> rest, const ClothSettings& settings,
             std::vector<bool>& isPinned) {
    Box box;
    std::ranges::for_each(vertices, [&](std::uint32_t vertex) { box.add(rest[vertex]); });
    const glm::vec3 band = settings.pinFraction * box.size() + 1e-5f * box.diagonal();
    for (const std::uint32_t vertex : vertices) {
        const glm::bvec3 low = glm::lessThanEqual(rest[vertex], box.min + band);
        const glm::bvec3 high = glm::greaterThanEqual(rest[vertex], box.max - band);
        isPinned[vertex] =
            isPinned[vertex] ||
            std::array{false, high.y, low.x, high.x, low.z, high.z, false, false}[static_cast<int>(settings.pins)];
    }
}

Result<std::vector<bool>> pinByWeight(const Rig& rig, const Mesh& mesh, const ClothSettings& settings) {
    if (settings.pins == PinRule::Colour && mesh.colours.empty()) {
        return fail("mesh \"{}\" has no vertex colours to pin it by", mesh.name);
    }
    RK_TRY(node, settings.pins == PinRule::Joint ? findName(rig.nodeLabels(), settings.pinJoint, "joint") : -1);
    std::vector<bool> isPinned(mesh.positions.size());
    for (std::size_t vertex = 0; vertex < isPinned.size(); ++vertex) {
        float weight = settings.pins == PinRule::Colour ? mesh.colours[vertex].r : 0;
        for (const Influence& influence : mesh.influences.of(vertex)) {
            weight += mesh.joints[influence.joint].node == node ? influence.weight : 0;
        }
        isPinned[vertex] = weight > 0 && weight >= settings.pinFraction;
    }
    return isPinned;
}

void pinByBrush(std::span<const glm::vec3> rest, const ClothSettings& settings, std::vector<bool>& isPinned) {
    for (const BrushStamp& stamp : settings.stamps) {
        for (std::size_t vertex = 0; vertex < rest.size() && stamp.paint == Paint::Pin; ++vertex) {
            if (glm::distance(stamp.centre, rest[vertex]) < stamp.radius) {
                isPinned[vertex] = stamp.value >= 0.5f;
            }
        }
    }
}
/// The cells of a grid that some triangles go through.
class OccupiedCells {
public:
    explicit OccupiedCells(const Box& box) : corner_(box.min), width_(std::max(0.02f * box.diagonal(), 1e-20f)) {}

    void addTriangles(std::span<const std::uint32_t> indices, std::span<const glm::vec3> rest) {
        for (std::size_t i = 0; i < indices.size(); i += 3) {
            const glm::vec3 a = rest[indices[i]];
            const glm::vec3 ab = rest[indices[i + 1]] - a;
            const glm::vec3 ac = rest[indices[i + 2]] - a;
            const int parts = 1 + static_cast<int>(std::max(glm::length(ab), glm::length(ac)) / width_);
            for (int u = 0; u <= parts; ++u) {
                for (int v = 0; u + v <= parts; ++v) {
                    cells_.insert(cellOf(a + glm::mat2x3(ab, ac) * glm::vec2(u, v) / static_cast<float>(parts)));
                }
            }
        }
    }

    [[nodiscard]] bool isNear(glm::vec3 point) const {
        return std::ranges::any_of(std::views::iota(0, 27), [&](int i) {
            return cells_.contains(cellOf(point + width_ * glm::vec3(glm::ivec3(i, i / 3, i / 9) % 3 - 1)));
        });
    }

private:
    [[nodiscard]] std::array<int, 3> cellOf(glm::vec3 point) const {
        const glm::ivec3 cell = glm::floor((point - corner_) / width_);
        return {cell.x, cell.y, cell.z};
    }

    glm::vec3 corner_;
    float width_;
    std::set<std::array<int, 3>> cells_;
};

} // namespace

Result<PinnedMesh> pinMesh(const Rig& rig, const Mesh& mesh, std::span<const glm::vec3> rest,
                           const ClothSettings& settings) {
    RK_TRY(isPinned, pinByWeight(rig, mesh, settings));
    pinSide(mesh.indices, rest, settings, isPinned);

    const std::vector<std::uint32_t> pieceOf = findPieces(rest, mesh.indices);
    std::map<std::uint32_t, std::vector<std::uint32_t>> pieces;
    std::ranges::for_each(mesh.indices, [&](std::uint32_t vertex) { pieces[pieceOf[vertex]].push_back(vertex); });
    // A piece that the user has unpinned is meant to be free, so the rule's own pins count too.
    std::vector<bool> painted = isPinned;
    pinByBrush(rest, settings, painted);
    const auto holds = [&](std::uint32_t vertex) { return isPinned[vertex] || painted[vertex]; };
    std::set<std::uint32_t> loose;
    for (const auto& [piece, indices] : pieces) {
        if (std::ranges::none_of(indices, holds)) {
            loose.insert(piece);
        }
    }
    if (loose.empty() || loose.size() == pieces.size()) {
        return PinnedMesh{std::move(painted), mesh.indices};
    }
    OccupiedCells held(boundsOf(rest));
    for (const auto& [piece, indices] : pieces) {
        held.addTriangles(loose.contains(piece) ? std::span<const std::uint32_t>() : indices, rest);
    }
    std::vector<std::uint32_t> simulated;
    for (const auto& [piece, indices] : pieces) {
        if (loose.contains(piece)) {
            if (std::ranges::all_of(indices, [&](std::uint32_t vertex) { return held.isNear(rest[vertex]); })) {
                continue;
            }
            pinSide(indices, rest, settings, isPinned);
        }
        simulated.append_range(indices);
    }
    pinByBrush(rest, settings, isPinned);
    return PinnedMesh{std::move(isPinned), std::move(simulated)};
}

} // namespace rigkiln
