#include "render/device/pixel_pass.h"

#include "core/base/maths.h"

namespace rigkiln::gpu {

PixelPass::PixelPass(Device& device, const std::string& name, const std::vector<Binding>& bindings) {
    if (device.hasCompute()) {
        image_ = device.image(QRhiTexture::RGBA8, {1, 1}, device.writable() | QRhiTexture::UsedAsTransferSource);
        kernel_ = {device, name + ".comp", joined(bindings, {writes(1, image_)})};
    } else {
        framebuffer_.emplace(device, Framebuffer::Format{.colours = {QRhiTexture::RGBA8}, .depth = false},
                             glm::ivec2(1));
        fragments_.emplace(device, name + ".frag", bindings, framebuffer_->target());
    }
}

void PixelPass::resize(Device& device, glm::ivec2 size) {
    image_ ? device.resize(*image_, size) : framebuffer_->resize(device, size);
}

void PixelPass::record(QRhiCommandBuffer& commands) const {
    if (framebuffer_) {
        framebuffer_->record(commands, [&] { fragments_->record(commands); });
        return;
    }
    constexpr glm::ivec2 group(16, 8); // Mirrors shaders/each_pixel.glsl.
    commands.beginComputePass();
    kernel_.dispatch(commands, divideUp(glm::ivec2(image_->pixelSize().width(), image_->pixelSize().height()), group));
    commands.endComputePass();
}

Binding fetches(Device& device, int slot, QRhiTexture* texture) {
    return Binding::sampledTexture(slot, Binding::FragmentStage | Binding::ComputeStage, texture,
                                   device.sampler(QRhiSampler::Nearest, QRhiSampler::Nearest, QRhiSampler::None));
}

} // namespace rigkiln::gpu
