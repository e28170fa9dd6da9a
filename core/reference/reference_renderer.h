#pragma once

#include "core/reference/rasteriser.h"
#include "core/scene/renderer.h"

namespace rigkiln {

/// Draws on the CPU, from the formulas. It shares no shading or deforming code with the shaders, so that where the
/// two agree, both are likely right.
class ReferenceRenderer final : public Renderer {
public:
    [[nodiscard]] std::string deviceName() const override;
    [[nodiscard]] Result<QImage> render(const Frame& frame) override;
    [[nodiscard]] Result<std::vector<PosedMesh>> poseInstance(const Frame& frame, int instance) override;
    [[nodiscard]] Result<Capture> capture(const Frame& frame) override;
    [[nodiscard]] Result<std::vector<glm::vec3>> particles(const Frame& frame) override;

private:
    reference::Geometry geometry_;
    reference::Geometry previous_;
    reference::Rasteriser rasteriser_;
    reference::Visibility shadow_;
    reference::Visibility seen_;
};

} // namespace rigkiln
