#pragma once

#include "core/playback/frame/capture.h"
#include "core/playback/reference/rasteriser.h"
#include "core/playback/reference/scattering.h"
#include "core/playback/reference/surroundings.h"

namespace rigkiln::reference {

/// What the passes before shading have left.
struct ShadingInputs {
    const Frame& frame;
    const Geometry& geometry;

    Target target;
    ShadowMaps shadow;
    const Surroundings& surroundings;
    std::span<const std::vector<float>> curvatures; ///< Those of curvaturesOf, if the frame has skin.
    std::span<const SkinTexel> scattered; ///< The blurred light on skin; empty without screen-space scattering.
};

/// Shades pixels, keeping the last triangle set up, since the next pixel often shows it too.
class PixelShader {
public:
    explicit PixelShader(const ShadingInputs& inputs) : in_(inputs) {}

    /// A solid surface at a pixel, as Layers::solid holds it.
    [[nodiscard]] glm::u8vec4 solidAt(glm::ivec2 pixel, TriangleId id);
    /// Blends one pixel's translucent fragments, which are in the order of drawing. The result is premultiplied.
    [[nodiscard]] glm::vec4 blend(std::span<const Fragment> fragments);

    /// The light that will be scattered, if `id` is skin.
    [[nodiscard]] SkinTexel skinAt(glm::ivec2 pixel, TriangleId id);

    /// The ties that come of how a triangle is shaded at a pixel.
    [[nodiscard]] std::uint8_t tiesAt(glm::ivec2 pixel, TriangleId id);
    /// Writes the pixel's stages from coverage to skin into planes that have room for them.
    void capture(glm::ivec2 pixel, TriangleId id, Capture& into);

private:
    [[nodiscard]] const Surface& surface(TriangleId id);
    [[nodiscard]] Radiance lit(glm::ivec2 pixel, const SurfacePoint& point, bool isSolid) const;
    /// Half the change of the point's normalised device coordinates, back to the previous frame.
    [[nodiscard]] glm::vec2 motion(glm::ivec2 pixel, const Surface& surface) const;
    [[nodiscard]] float depthOf(glm::vec3 position) const;

    const ShadingInputs& in_;
    std::optional<Surface> surface_;
};

} // namespace rigkiln::reference
