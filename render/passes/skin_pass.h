#pragma once

#include "render/device/framebuffer.h"
#include "render/device/screen_pass.h"
#include "render/passes/mesh_pass.h"

namespace rigkiln::gpu {

/// Draws the sunlight that falls on skin, and blurs it across and down. The surface pass then multiplies it by the
/// skin's colour, so that markings stay sharp.
class SkinPass {
public:
    SkinPass(Device& device, const Subject& subject, glm::ivec2 size);

    void update(Device& device, const Frame& frame);
    void record(QRhiCommandBuffer& commands) const;

    /// The bindings that shaders/skin.glsl declares, for the blurred light.
    [[nodiscard]] std::vector<Binding> result() const { return reading(blurs_ ? down_ : drawn_); }

private:
    [[nodiscard]] std::vector<Binding> reading(const Framebuffer& light, std::vector<Binding> others = {}) const;

    bool blurs_; ///< Whether to blur; false only under Fault::NoScatter.
    QRhiSampler* sampler_;
    Framebuffer drawn_; ///< The unblurred light, and how far it spreads with the depth along the view.
    Framebuffer across_;
    Framebuffer down_;
    MeshPass meshes_;
    ScreenPass blurAcross_;
    ScreenPass blurDown_;
};

} // namespace rigkiln::gpu
