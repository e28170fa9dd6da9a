#pragma once

#include "core/playback/frame/capture.h"
#include "core/playback/reference/scattering.h"
#include "core/playback/reference/surface.h"

namespace rigkiln::reference {

/// What the passes before shading have left.
struct ShadingInputs {
    const Frame& frame;
    const Geometry& geometry;

    Target target;
    std::span<const float> shadow;
    std::span<const SkinTexel> scattered; ///< The blurred light on skin; empty without screen-space scattering.
};

/// Shades pixels, keeping the last triangle set up, since the next pixel often shows it too.
class PixelShader {
public:
    explicit PixelShader(const ShadingInputs& inputs) : in_(inputs) {}

    /// The mean of a pixel's samples, for display. As on a device, each triangle is shaded once, at the pixel's centre,
    /// and rounded to bytes.
    [[nodiscard]] glm::vec3 resolve(glm::ivec2 pixel, std::span<const TriangleId> samples);

    /// The light that will be scattered, if `id` is skin.
    [[nodiscard]] SkinTexel skinAt(glm::ivec2 pixel, TriangleId id);

    /// Writes the pixel's stages from coverage to skin into planes that have room for them.
    void capture(glm::ivec2 pixel, TriangleId id, Capture& into);

private:
    [[nodiscard]] const Surface& surface(TriangleId id);
    [[nodiscard]] glm::vec3 lit(glm::ivec2 pixel, const Surface& surface) const;
    /// Half the change of the point's normalised device coordinates, back to the previous frame.
    [[nodiscard]] glm::vec2 motion(glm::ivec2 pixel, const Surface& surface) const;
    [[nodiscard]] float depthOf(glm::vec3 position) const;

    const ShadingInputs& in_;
    std::optional<Surface> surface_;
};

} // namespace rigkiln::reference
