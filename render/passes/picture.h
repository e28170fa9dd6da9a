#pragma once

#include "render/passes/capture_pass.h"
#include "render/passes/skin_pass.h"

namespace rigkiln::gpu {

/// The passes that turn a posed model into a picture: the sun's depth map, any skin's light, then the meshes and the
/// ground.
class Picture {
public:
    /// Holds on to the model and the bake's textures.
    Picture(Device& device, const Frame& frame, const Model& model, const VatTextures& vat);

    /// Whether these passes can draw `frame`, given the same model and textures.
    [[nodiscard]] bool suits(const Frame& frame) const {
        return frame.samples == samples_ && frame.showsMotion == motion_ &&
               frame.scattersOnScreen() == (skin_ != nullptr);
    }

    void update(Device& device, const Frame& frame);
    void record(QRhiCommandBuffer& commands) const;

    /// Call once the frame has been drawn.
    void capture(Device& device, const Frame& frame, Capture& into);

    [[nodiscard]] QRhiTexture* result() const { return canvas_.colour(); }

private:
    [[nodiscard]] std::vector<Binding> shared(QRhiBuffer* uniforms, bool shadowed) const;
    [[nodiscard]] MeshPass::Setup surfaceSetup() const;

    const Model& model_;
    const VatTextures& vat_;
    int samples_;
    bool motion_;
    Buffer sunUniforms_;
    Buffer cameraUniforms_;
    std::unique_ptr<QRhiSampler> shadowSampler_;
    Canvas shadowMap_;
    Canvas canvas_;
    MeshPass shadows_;
    std::unique_ptr<SkinPass> skin_;
    MeshPass surfaces_;
    ScreenPass ground_;
    std::optional<CapturePass> capture_;
};

} // namespace rigkiln::gpu
