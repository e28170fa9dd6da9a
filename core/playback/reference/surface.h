#pragma once

#include "core/playback/frame/capture.h"
#include "core/playback/reference/binning.h"
#include "core/playback/reference/sampling.h"

namespace rigkiln::reference {

/// A point of a surface, with its material's textures applied.
struct SurfacePoint {
    glm::vec3 position{0};
    glm::vec3 smoothNormal{0}; ///< The vertices' normal, turned to the side that is seen.
    glm::vec3 normal{0};       ///< The normal with the normal map applied.
    glm::vec3 colour{0};
    float alpha = 1;
    float occlusion = 1; ///< The share of the sky's light that the material's own map lets in.
    glm::vec3 emissive{0};
    float metallic = 0;
    float roughness = 1;
    const Skin* skin = nullptr;
    float curvature = 0; ///< One over the surface's radius in world units; set only for skin.
};

/// A triangle, ready to be interpolated at any pixel's centre with perspective.
class Surface {
public:
    /// `curvatures` are needed only to shade skin.
    Surface(const Frame& frame, const Geometry& geometry, const Target& target, TriangleId id,
            std::span<const std::vector<float>> curvatures = {});

    [[nodiscard]] TriangleId id() const { return id_; }
    [[nodiscard]] PixelId source() const { return source_; }
    [[nodiscard]] const Material& material() const { return *material_; }
    [[nodiscard]] float alphaAt(glm::ivec2 pixel) const;
    [[nodiscard]] bool isImpostor() const { return card_.impostor != nullptr; }
    /// Where an impostor's surface is at a pixel, if it has any there. Places are the pixels' own, from their centres.
    [[nodiscard]] std::optional<glm::vec3> impostorAt(glm::dvec2 pixel) const;
    /// Whether a shift of its corners by a subpixel could make an impostor show another texel at a pixel.
    [[nodiscard]] bool isBetweenTexels(glm::ivec2 pixel) const;
    [[nodiscard]] SurfacePoint at(glm::ivec2 pixel) const;
    /// Where the point seen at `pixel` is, or was.
    [[nodiscard]] glm::vec3 positionIn(const Geometry& geometry, Geometry::When when, glm::ivec2 pixel) const;
    /// How far the vertices' normal turns over a subpixel across and one down, in radians.
    [[nodiscard]] float turnPerSubpixel(glm::ivec2 pixel) const;

private:
    /// The corners' weights at a pixel, and their changes across its block of 2 x 2, as a device takes them.
    struct Weights {
        glm::vec3 here;
        glm::vec3 perX;
        glm::vec3 perY;
    };

    [[nodiscard]] glm::vec3 weightsAt(glm::dvec2 pixel) const;
    [[nodiscard]] Weights weightsAround(glm::ivec2 pixel) const;
    [[nodiscard]] glm::vec4 sample(int texture, const Weights& weights, bool onSecondUvs = false) const;
    [[nodiscard]] glm::vec4 impostorTexel(int texture, glm::vec3 weights) const;
    [[nodiscard]] glm::vec3 mappedNormal(glm::vec3 normal, const Weights& weights) const;

    const Frame* frame_;
    const Material* material_;
    TriangleId id_;
    PixelId source_;
    MeshTint tint_;
    Draw::Card card_;
    // These matrices have a column for each corner.
    glm::mat3 positions_{0};
    glm::mat3 normals_{0};
    glm::mat3 colours_{glm::vec3(1), glm::vec3(1), glm::vec3(1)};
    glm::mat3 tintedColours_{0};
    glm::vec3 alphas_{1};
    glm::vec3 curvatures_{0};
    glm::mat3x2 uvs_{0};
    glm::mat3x2 secondUvs_{0};
    glm::dmat3 toWeights_{0}; ///< Maps a pixel's (x, y, 1) to weights that do not yet sum to 1.
    bool frontFacing_ = true;
};

} // namespace rigkiln::reference
