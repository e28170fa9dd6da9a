#pragma once

#include "render/passes/mesh_pass.h"

namespace rigkiln::gpu {

/// Blends what is translucent, front to back. It finds the depths of each pixel's first layers by peeling, so that
/// they are in order however the triangles cross. All behind them follow in the order of drawing.
class TranslucentPass {
public:
    /// Holds on to `solidDepths`.
    TranslucentPass(Device& device, const Subject& subject, QRhiTexture* solidDepths);

    void update(Device& device, const Frame& frame);
    void record(QRhiCommandBuffer& commands) const;
    /// The blended colours, premultiplied.
    [[nodiscard]] QRhiTexture* result() const { return blended_.colour(); }

private:
    Framebuffer nearPlane_; ///< One texel, which stands for the layer in front of the first.
    Framebuffer blended_;
    std::deque<Framebuffer> layers_;
    std::deque<MeshPass> depths_;
    std::deque<MeshPass> colours_;
};

} // namespace rigkiln::gpu
