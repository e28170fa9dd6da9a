#include "core/playback/reference/rasteriser.h"

#include "core/base/parallel.h"
#include "core/playback/frame/capture.h"
#include "core/playback/reference/surface.h"

namespace rigkiln::reference {
namespace {

/// Twice the signed area between an edge and a point: not negative on the triangle's side of it.
struct Edge {
    std::int64_t value;
    std::int64_t stepX; ///< The change of `value` over one pixel across.
    std::int64_t stepY;
    std::int64_t minimum; ///< The least value inside: 0 on a top or left edge, else 1.

    Edge(glm::ivec2 from, glm::ivec2 to, glm::ivec2 point) {
        const std::int64_t dx = to.x - from.x;
        const std::int64_t dy = to.y - from.y;
        value = dx * (point.y - from.y) - dy * (point.x - from.x);
        stepX = -dy * subpixels;
        stepY = dx * subpixels;
        minimum = dy < 0 || (dy == 0 && dx > 0) ? 0 : 1;
    }
};

/// Calls `visit(pixel, depth)` for each pixel from `low` to `high` whose centre the triangle covers.
template <class Visit>
void scan(const ScreenTriangle& triangle, glm::ivec2 low, glm::ivec2 high, Visit visit) {
    constexpr glm::ivec2 place(subpixels / 2);
    const auto& [a, b, c] = triangle.corners;
    low = glm::max(low, (glm::min(a.at, glm::min(b.at, c.at)) - place + (subpixels - 1)) >> subpixelBits);
    high = glm::min(high, (glm::max(a.at, glm::max(b.at, c.at)) - place) >> subpixelBits);
    if (low.x > high.x || low.y > high.y) {
        return;
    }
    const glm::ivec2 start = low * subpixels + place;
    Edge facingA(b.at, c.at, start);
    Edge facingB(c.at, a.at, start);
    Edge facingC(a.at, b.at, start);
    const float perArea = 1 / static_cast<float>(facingA.value + facingB.value + facingC.value);
    const float towardsB = (b.depth - a.depth) * perArea;
    const float towardsC = (c.depth - a.depth) * perArea;
    for (int y = low.y; y <= high.y; ++y) {
        std::int64_t u = facingA.value;
        std::int64_t v = facingB.value;
        std::int64_t w = facingC.value;
        for (int x = low.x; x <= high.x; ++x, u += facingA.stepX, v += facingB.stepX, w += facingC.stepX) {
            if (((u - facingA.minimum) | (v - facingB.minimum) | (w - facingC.minimum)) >= 0) {
                visit(glm::ivec2(x, y),
                      a.depth + (static_cast<float>(v) * towardsB + static_cast<float>(w) * towardsC));
            }
        }
        facingA.value += facingA.stepY;
        facingB.value += facingB.stepY;
        facingC.value += facingC.stepY;
    }
}

/// The first and last pixel of a tile.
std::pair<glm::ivec2, glm::ivec2> pixelsOf(int tile, const Target& target) {
    const glm::ivec2 low = glm::ivec2(tile % target.tiles().x, tile / target.tiles().x) * tileSize;
    return {low, glm::min(low + tileSize, target.size) - 1};
}

/// How much a triangle's depth changes over one subpixel across and one down.
float depthPerSubpixel(const ScreenTriangle& triangle) {
    const auto& [a, b, c] = triangle.corners;
    const glm::dvec3 normal =
        glm::cross(glm::dvec3(b.at - a.at, b.depth - a.depth), glm::dvec3(c.at - a.at, c.depth - a.depth));
    return static_cast<float>((std::abs(normal.x) + std::abs(normal.y)) / std::abs(normal.z));
}

/// The depth of an impostor's surface at a pixel, or 1 where it has none.
float impostorDepth(const Surface& surface, const Target& target, glm::ivec2 pixel) {
    const std::optional<glm::vec3> position = surface.impostorAt(pixel);
    if (!position) {
        return 1;
    }
    const glm::vec4 clip = target.toClip * glm::vec4(*position, 1);
    return clip.z >= 0 ? clip.z / clip.w : 1;
}
class TileDrawer {
public:
    TileDrawer(const Frame& frame, const Geometry& geometry, const Target& target, Rasteriser::Pass pass,
               Visibility& out)
        : frame_(frame), geometry_(geometry), target_(target), pass_(pass), out_(out) {
        for (const Mesh& mesh : frame.rig->meshes) {
            cutOut_.push_back(frame.materials[mesh.material].alphaCutoff > 0);
        }
        anyCutOut_ = std::ranges::contains(cutOut_, true);
    }

    void draw(const Bins& bins, int tile) const {
        const auto [low, high] = pixelsOf(tile, target_);
        for (const std::uint32_t index : bins.of(tile)) {
            const ScreenTriangle& triangle = bins.triangle(index);
            if (anyCutOut_ && cutOut_[geometry_.meshIndex(triangle.id.draw)]) {
                const Surface surface(frame_, geometry_, target_, triangle.id);
                drawTriangle(triangle, low, high, [&](glm::ivec2 pixel, float depth) {
                    if (surface.isImpostor()) {
                        return impostorDepth(surface, target_, pixel);
                    }
                    return surface.alphaAt(pixel) >= cutoffAt(surface.material(), pixel) ? depth : 1;
                });
            } else {
                drawTriangle(triangle, low, high, [](glm::ivec2, float depth) { return depth; });
            }
        }
    }

private:
    [[nodiscard]] float cutoffAt(const Material& material, glm::ivec2 pixel) const {
        if (!material.isBlended || pass_ == Rasteriser::Pass::Camera) {
            return material.alphaCutoff;
        }
        constexpr std::array dither{0.125f, 0.625f, 0.875f, 0.375f};
        return pass_ == Rasteriser::Pass::Solid ? solidAlpha : dither[pixel.x % 2 + pixel.y % 2 * 2];
    }
    /// `depthOf(pixel, depth)` gives the surface's depth from the triangle's, or 1 where it is cut away.
    void drawTriangle(const ScreenTriangle& triangle, glm::ivec2 low, glm::ivec2 high, auto depthOf) const {
        float* const depths = out_.depths.data();
        TriangleId* const triangles = out_.triangles.empty() ? nullptr : out_.triangles.data();
        const std::size_t width = target_.size.x;
        scan(triangle, low, high, [&](glm::ivec2 pixel, float depth) {
            const std::size_t at = pixel.y * width + pixel.x;
            if (const float own = depthOf(pixel, depth); own < depths[at]) {
                depths[at] = own;
                if (triangles != nullptr) {
                    triangles[at] = triangle.id;
                }
            }
        });
    }

    const Frame& frame_;
    const Geometry& geometry_;
    const Target& target_;
    Rasteriser::Pass pass_;
    Visibility& out_;
    std::vector<bool> cutOut_; ///< Whether each mesh has an alpha cutoff.
    bool anyCutOut_ = false;
};

/// The first draw of each group, then the end of the last. A group is as much as one task should bin.
std::vector<std::uint32_t> groupDraws(const Geometry& geometry) {
    std::vector<std::uint32_t> starts;
    std::size_t triangles = trianglesPerBins;
    for (std::uint32_t draw = 0; draw < geometry.drawCount(); ++draw) {
        const std::size_t own = geometry.triangleCount(draw);
        triangles += own;
        if (triangles > trianglesPerBins) {
            starts.push_back(draw);
            triangles = own;
        }
    }
    starts.push_back(geometry.drawCount());
    return starts;
}

template <class T>
void fill(std::vector<T>& values, std::size_t count, T value) {
    values.resize(count);
    parallelRuns(count, 1 << 18,
                 [&](std::size_t begin, std::size_t end) { std::fill_n(&values[begin], end - begin, value); });
}

} // namespace

void Rasteriser::draw(const Frame& frame, const Geometry& geometry, const Target& target, Pass pass, Visibility& out) {
    const std::size_t samples = static_cast<std::size_t>(target.size.x) * target.size.y;
    fill(out.depths, samples, 1.0f);
    fill(out.triangles, pass != Pass::Shadow ? samples : 0, TriangleId());
    const TileDrawer drawer(frame, geometry, target, pass, out);
    binAndVisit(frame, geometry, target, pass, [&](const Bins& bins, int tile) { drawer.draw(bins, tile); });
}

std::vector<std::vector<Fragment>> Rasteriser::findTranslucent(const Frame& frame, const Geometry& geometry,
                                                               const Target& target, const Visibility& solid) {
    std::vector<std::vector<Fragment>> tiles(static_cast<std::size_t>(target.tiles().x) * target.tiles().y);
    binAndVisit(frame, geometry, target, Pass::Camera, [&](const Bins& bins, int tile) {
        const auto [low, high] = pixelsOf(tile, target);
        for (const std::uint32_t index : bins.of(tile)) {
            const ScreenTriangle& triangle = bins.triangle(index);
            if (!frame.materials[frame.rig->meshes[geometry.meshIndex(triangle.id.draw)].material].isBlended) {
                continue;
            }
            const Surface surface(frame, geometry, target, triangle.id);
            scan(triangle, low, high, [&](glm::ivec2 pixel, float depth) {
                // A decal may lie exactly on what it covers.
                if (depth <=
                    solid.depths[static_cast<std::size_t>(pixel.y) * target.size.x + pixel.x] + depthRounding) {
                    if (const float alpha = surface.alphaAt(pixel); alpha >= 1 - solidAlpha && alpha < solidAlpha) {
                        tiles[tile].push_back({pixel, std::min(depth, 1.0f), triangle.id});
                    }
                }
            });
        }
    });
    return tiles;
}
void Rasteriser::findDepthTies(const Frame& frame, const Geometry& geometry, const Target& target,
                               const Visibility& seen, std::span<std::uint8_t> ties) {
    binAndVisit(frame, geometry, target, Pass::Camera, [&](const Bins& bins, int tile) {
        const auto [low, high] = pixelsOf(tile, target);
        for (const std::uint32_t index : bins.of(tile)) {
            const ScreenTriangle& rival = bins.triangle(index);
            const float slack = 2 * depthPerSubpixel(rival) + depthRounding;
            std::optional<Surface> card;
            if (frame.impostorOf(geometry.meshIndex(rival.id.draw)) != nullptr) {
                card.emplace(frame, geometry, target, rival.id);
            }
            scan(rival, low, high, [&](glm::ivec2 pixel, float depth) {
                const std::size_t at = static_cast<std::size_t>(pixel.y) * target.size.x + pixel.x;
                if (card) {
                    // Where it may show another texel, that one may be in front.
                    ties[at] |= depth <= seen.depths[at] && card->isBetweenTexels(pixel) ? tie::onEdge : 0;
                    depth = impostorDepth(*card, target, pixel);
                }
                if (depth < 1 && seen.triangles[at] != rival.id && std::abs(depth - seen.depths[at]) <= slack) {
                    ties[at] |= seen.triangles[at].draw == rival.id.draw ? tie::withinMesh : tie::betweenMeshes;
                }
            });
        }
    });
}

void Rasteriser::binAndVisit(const Frame& frame, const Geometry& geometry, const Target& target, Pass pass,
                             const std::function<void(const Bins&, int)>& visit) {
    std::vector<bool> cullBack;
    for (const Mesh& mesh : frame.rig->meshes) {
        cullBack.push_back(pass != Pass::Shadow && !frame.materials[mesh.material].doubleSided);
    }
    const std::vector<std::uint32_t> groups = groupDraws(geometry);
    wave_.resize(std::size_t{8} * threadCount());
    for (std::size_t first = 0; first + 1 < groups.size(); first += wave_.size()) {
        const std::span wave = std::span(wave_).first(std::min(wave_.size(), groups.size() - 1 - first));
        parallelEach(wave.size(), [&](std::size_t i) {
            binDraws(geometry, groups[first + i], groups[first + i + 1], cullBack, target, wave[i]);
        });
        parallelEach(target.tiles().x * target.tiles().y, [&](std::size_t tile) {
            for (const std::vector<Bins>& group : wave) {
                for (const Bins& bins : group) {
                    visit(bins, static_cast<int>(tile));
                }
            }
        });
    }
}

} // namespace rigkiln::reference
