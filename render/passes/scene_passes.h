#pragma once

#include "render/passes/capture_pass.h"
#include "render/passes/skin_pass.h"

namespace rigkiln::gpu {

/// The passes that turn a posed model into a picture: the sun's depth map, any skin's light, then the meshes and the
/// ground.
class ScenePasses {
public:
    /// Holds on to the model and any crowd.
    ScenePasses(Device& device, const Frame& frame, const Model& model, const DeviceCrowd* crowd);

    /// Whether these passes can draw `frame`, given the same model and crowd.
    [[nodiscard]] bool suits(const Frame& frame) const {
        return frame.samples == samples_ && frame.showsMotion == motion_ &&
               frame.scattersOnScreen() == (skin_ != nullptr);
    }

    /// Readies the passes for a result of `size`, which is the frame's or half of it. A crowd's shadows and
    /// small triangles are drawn now.
    void update(Device& device, const Frame& frame, glm::ivec2 size);
    void record(QRhiCommandBuffer& commands) const;
    [[nodiscard]] QRhiTexture* result() const { return (halves_ ? *halved_ : framebuffer_).colour(); }
    /// The number of batches that the compute rasteriser took for the camera.
    [[nodiscard]] int batches() const { return surfaces_.batches(); }

    /// Draws the capture's stages at once. The model must be posed.
    void capture(Device& device, const Frame& frame, Capture& into);

private:
    [[nodiscard]] Subject subject(ViewKind viewKind) const;
    [[nodiscard]] MeshPass::Setup surfaceSetup() const;
    /// Sets the uniforms, and readies the shadows.
    void begin(Device& device, const Frame& frame);
    void recordShadows(QRhiCommandBuffer& commands) const;

    const Model& model_;
    const DeviceCrowd* crowd_;
    int samples_;
    bool motion_;
    bool halves_ = false;
    std::array<Buffer, 2> uniforms_; ///< The frame's uniforms, indexed by ViewKind.
    std::unique_ptr<QRhiSampler> shadowSampler_;
    Framebuffer shadowMap_;
    Framebuffer framebuffer_;
    MeshPass shadows_;
    std::unique_ptr<SkinPass> skin_;
    MeshPass surfaces_;
    ScreenPass ground_;
    std::optional<Framebuffer> halved_;
    std::optional<ScreenPass> halve_;
    std::optional<CapturePass> capture_;
};

} // namespace rigkiln::gpu
