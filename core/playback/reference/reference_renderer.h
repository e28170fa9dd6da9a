#pragma once

#include "core/playback/frame/renderer.h"
#include "core/playback/reference/rasteriser.h"
#include "core/playback/reference/shading.h"

namespace rigkiln {

/// Draws on the CPU, from the formulas. It shares no shading or deforming code with the shaders, so that where the
/// two agree, both are likely right.
class ReferenceRenderer final : public Renderer {
public:
    [[nodiscard]] std::string deviceName() const override;
    [[nodiscard]] RenderStatus status() const override { return status_; }
    [[nodiscard]] Result<QImage> render(const Frame& frame) override;
    [[nodiscard]] Result<std::vector<PosedMesh>> poseInstances(const Frame& frame,
                                                               std::span<const int> instances) override;
    [[nodiscard]] Result<Capture> capture(const Frame& frame) override;
    [[nodiscard]] Result<std::vector<glm::vec3>> particles(const Frame& frame) override;

    /// Leaves out the blur under skin, to show what a device that lacks it would draw.
    void skipSkinBlur() { blursSkin_ = false; }

private:
    /// Draws the shadow maps and the picture, and leaves the solid surfaces that the camera saw in `seen_`.
    [[nodiscard]] QImage draw(const Frame& frame, const reference::Geometry& geometry);

    [[nodiscard]] reference::ShadowMaps shadowMaps() const;
    /// The ties at each pixel of what `seen_` holds.
    [[nodiscard]] std::vector<std::uint8_t> findTies(const Frame& frame, const reference::Geometry& geometry);
    /// Does what must be done once for each frame, before anything is drawn.
    void prepare(const Frame& frame);
    bool blursSkin_ = true;
    RenderStatus status_;
    reference::Poses poses_;
    reference::Rasteriser rasteriser_;
    std::shared_ptr<const Rig> curvedRig_; ///< The rig that `curvatures_` are of.
    std::vector<std::vector<float>> curvatures_;
    std::array<reference::Visibility, Lighting::maxCascades> shadows_;
    reference::Visibility seen_;
};

} // namespace rigkiln
