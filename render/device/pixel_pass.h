#pragma once

#include "render/device/framebuffer.h"
#include "render/device/kernel.h"
#include "render/device/screen_pass.h"

namespace rigkiln::gpu {

/// Fills an RGBA8 texture from a function of the pixel. It runs NAME.comp, or without compute NAME.frag: some devices
/// have many times more units for compute than for fragments.
class PixelPass {
public:
    /// `bindings` must be visible to both stages, and leave slot 1 free.
    PixelPass(Device& device, const std::string& name, const std::vector<Binding>& bindings);

    void resize(Device& device, glm::ivec2 size);
    void record(QRhiCommandBuffer& commands) const;
    [[nodiscard]] QRhiTexture* result() const { return image_ ? image_.get() : framebuffer_->colour(); }

private:
    Image image_;
    Kernel kernel_;
    std::optional<Framebuffer> framebuffer_;
    std::optional<ScreenPass> fragments_;
};

/// Binds a texture that shaders fetch texels from, in fragments and in compute.
[[nodiscard]] Binding fetches(Device& device, int slot, QRhiTexture* texture);

} // namespace rigkiln::gpu
