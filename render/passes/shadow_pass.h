#pragma once

#include "render/passes/mesh_pass.h"

namespace rigkiln::gpu {

/// Draws one of the sun's cascades.
class ShadowPass {
public:
    /// `subject` is as the cascade sees it.
    ShadowPass(Device& device, const Subject& subject);

    void update(Device& device, const Frame& frame);
    void record(QRhiCommandBuffer& commands) const;
    [[nodiscard]] QRhiTexture* depths() const { return small_ ? small_->depths() : map_.depth(); }

private:
    void recordMeshes(QRhiCommandBuffer& commands) const;

    Framebuffer map_; ///< It is of one texel until the cascade is first used.
    MeshPass meshes_;
    std::optional<ComputeRasteriser> small_;
};

} // namespace rigkiln::gpu
