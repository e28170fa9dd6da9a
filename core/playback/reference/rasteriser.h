#pragma once

#include "core/playback/reference/binning.h"

namespace rigkiln::reference {

/// What is nearest at each pixel's centre, with rows from the top.
struct Visibility {
    std::vector<float> depths;         ///< The depths, from 0 to 1; 1 where there is nothing.
    std::vector<TriangleId> triangles; ///< The nearest triangles; empty after a depth-only pass.
};

/// A translucent triangle at one pixel.
struct Fragment {
    glm::ivec2 pixel;
    float depth;
    TriangleId triangle;
};

/// Finds the nearest triangle at each sample by the rules of Direct3D and Vulkan: corners snap to 1/256 pixel, a
/// sample on an edge belongs to the triangle whose top or left edge it is, and of equal depths the first wins.
/// Draws are binned on all threads, a wave at a time, and then each tile is drawn by one thread.
class Rasteriser {
public:
    enum class Pass {
        Camera, ///< Keeps triangle ids, and culls the backs of single-sided materials.
        Solid,  ///< Does the same, and leaves out all that is translucent.
        Shadow, ///< Keeps depths only, and draws both sides. What is translucent covers some of each 2 x 2 texels.
    };

    void draw(const Frame& frame, const Geometry& geometry, const Target& target, Pass pass, Visibility& out);

    /// Returns for each tile, in the order of drawing, the translucent fragments in front of `solid`.
    [[nodiscard]] std::vector<std::vector<Fragment>> findTranslucent(const Frame& frame, const Geometry& geometry,
                                                                     const Target& target, const Visibility& solid);
    /// Adds to `ties` where another triangle is as near as the one `seen`, give or take the snapping of its corners.
    void findDepthTies(const Frame& frame, const Geometry& geometry, const Target& target, const Visibility& seen,
                       std::span<std::uint8_t> ties);

private:
    /// Calls `visit(bins, tile)` in the order of drawing, on one thread for each tile.
    void binAndVisit(const Frame& frame, const Geometry& geometry, const Target& target, Pass pass,
                     const std::function<void(const Bins&, int)>& visit);

    std::vector<std::vector<Bins>> wave_; ///< The current wave's bins, kept to reuse their memory.
};

} // namespace rigkiln::reference
