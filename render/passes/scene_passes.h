#pragma once

#include "render/model/sky_texture.h"
#include "render/passes/capture_pass.h"
#include "render/passes/shadow_pass.h"
#include "render/passes/skin_pass.h"
#include "render/passes/translucent_pass.h"

namespace rigkiln::gpu {

/// The passes that turn a posed model into a picture; docs/rendering.md lists them.
class ScenePasses {
public:
    /// Holds on to the model and any crowd.
    ScenePasses(Device& device, const Frame& frame, const Model& model, const DeviceCrowd* crowd);

    /// Whether these passes can draw `frame`, given the same model and crowd.
    [[nodiscard]] bool suits(const Frame& frame) const {
        return frame.showsMotion == motion_ && frame.scattersOnScreen() == (skin_ != nullptr) &&
               frame.blends() == (translucent_ != nullptr) && camera_.usesCompute() == (small_ != nullptr);
    }

    /// Readies the passes for a result of `size`, which is the frame's or half of it. If the compute rasteriser has
    /// a part in them, the shadows and the depths are drawn now.
    void update(Device& device, const Frame& frame, glm::ivec2 size);
    void record(QRhiCommandBuffer& commands) const;
    [[nodiscard]] QRhiTexture* result() const { return composite_.result(); }
    /// The number of batches that the compute rasteriser took for the camera.
    [[nodiscard]] int batches() const { return batches_; }

    /// Draws the capture's stages at once. The model must be posed.
    void capture(Device& device, const Frame& frame, Capture& into);

private:
    [[nodiscard]] Binding uniformsOf(ViewKind viewKind) const;
    [[nodiscard]] Subject subject(const Model& model, const DeviceCrowd* crowd, ViewKind viewKind,
                                  const std::vector<Binding>& lights = {}) const;
    [[nodiscard]] std::deque<ShadowPass> makeShadows(Device& device, const Model& model,
                                                     const DeviceCrowd* crowd) const;
    [[nodiscard]] std::vector<Binding> lights(Device& device) const;
    [[nodiscard]] MeshPass::Setup surfaceSetup() const;
    [[nodiscard]] QRhiTexture* solidDepths() const { return small_ ? small_->depths() : framebuffer_.depth(); }
    [[nodiscard]] std::vector<Binding> compositeBindings(Device& device) const;
    /// Sets the uniforms, and readies the shadows.
    void begin(Device& device, const Frame& frame);
    void recordShadows(QRhiCommandBuffer& commands) const;
    void recordSolids(QRhiCommandBuffer& commands) const;

    bool motion_;
    bool occludes_ = false;
    int cascadeCount_ = 0;
    int batches_ = 0;
    std::array<Buffer, 1 + Lighting::maxCascades> uniforms_; ///< The frame's uniforms, indexed by ViewKind.
    SkyTexture sky_;
    std::deque<ShadowPass> shadows_;
    Subject camera_;
    Framebuffer framebuffer_;
    std::unique_ptr<SkinPass> skin_;
    MeshPass surfaces_;
    std::unique_ptr<ComputeRasteriser> small_;
    std::unique_ptr<TranslucentPass> translucent_;
    PixelPass occlusion_;
    PixelPass composite_;
    std::optional<CapturePass> capture_;
};

} // namespace rigkiln::gpu
