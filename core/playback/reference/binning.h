#pragma once

#include "core/playback/reference/geometry.h"
#include "core/playback/reference/screen.h"

namespace rigkiln::reference {

inline constexpr int tileSize = 64; ///< A tile's side in pixels, so that its depths and ids stay in the cache.

/// Where triangles are drawn.
struct Target {
    glm::mat4 toClip{1};
    glm::ivec2 size{0};

    [[nodiscard]] glm::ivec2 tiles() const { return (size + (tileSize - 1)) / tileSize; }
};

/// A clipped triangle, clockwise on the screen.
struct ScreenTriangle {
    std::array<ScreenPoint, 3> corners;
    TriangleId id;
};

/// Triangles that may cover a sample, listed for each tile in the order of drawing.
class Bins {
public:
    void clear();
    /// Drops a triangle that has no area, holds no sample in its box, or faces away when `cullBack` is set.
    void add(std::array<ScreenPoint, 3> corners, TriangleId id, bool cullBack, const Target& target);
    /// Sorts the triangles by tile. Call it after the last `add`.
    void sort(const Target& target);

    [[nodiscard]] std::span<const std::uint32_t> of(std::size_t tile) const {
        return std::span(byTile_).subspan(starts_[tile], starts_[tile + 1] - starts_[tile]);
    }
    [[nodiscard]] const ScreenTriangle& triangle(std::uint32_t index) const { return triangles_[index]; }

private:
    std::vector<ScreenTriangle> triangles_;
    std::vector<glm::uvec2> touches_; ///< The pairs of a tile and a triangle that touches it.
    std::vector<std::uint32_t> starts_;
    std::vector<std::uint32_t> byTile_;
};

/// Triangles that one Bins takes before the next begins.
inline constexpr std::size_t trianglesPerBins = 65536;

/// Projects, clips and bins draws `first` to `end`, which are either one draw or have trianglesPerBins at most.
/// `cullBack` has a flag for each mesh.
void binDraws(const Geometry& geometry, std::uint32_t first, std::uint32_t end, const std::vector<bool>& cullBack,
              const Target& target, std::vector<Bins>& bins);

} // namespace rigkiln::reference
