#pragma once

#include "render/canvas.h"
#include "render/passes/mesh_pass.h"
#include "render/passes/screen_pass.h"

namespace rigkiln::gpu {

/// The passes that turn a posed model into a picture: the sun's depth map, then the meshes and the ground.
class Picture {
public:
    /// Holds on to the model and the bake's textures.
    Picture(Device& device, const Frame& frame, const Model& model, const VatTextures& vat);

    /// Whether these passes can draw `frame`, given the same model and textures.
    [[nodiscard]] bool suits(const Frame& frame) const { return frame.samples == samples_; }

    void update(Device& device, const Frame& frame);
    void record(QRhiCommandBuffer& commands) const;

    [[nodiscard]] QRhiTexture* result() const { return canvas_.colour(); }

private:
    [[nodiscard]] std::vector<Binding> shared(QRhiBuffer* uniforms, bool shadowed) const;

    const VatTextures& vat_;
    int samples_;
    Buffer sunUniforms_;
    Buffer cameraUniforms_;
    std::unique_ptr<QRhiSampler> shadowSampler_;
    Canvas shadowMap_;
    Canvas canvas_;
    MeshPass shadows_;
    MeshPass surfaces_;
    ScreenPass ground_;
};

} // namespace rigkiln::gpu
