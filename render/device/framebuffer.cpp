#include "render/device/framebuffer.h"

namespace rigkiln::gpu {

Framebuffer::Framebuffer(Device& device, const Format& format, glm::ivec2 size) : size_(size) {
    std::vector<QRhiColorAttachment> attachments;
    for (const QRhiTexture::Format colour : format.colours) {
        colours_.push_back(device.image(colour, size, QRhiTexture::RenderTarget | QRhiTexture::UsedAsTransferSource));
        attachments.emplace_back(colours_.back().get());
    }
    QRhiTextureRenderTargetDescription description;
    description.setColorAttachments(attachments.begin(), attachments.end());
    if (format.depth) {
        depth_ = device.image(QRhiTexture::D32F, size, QRhiTexture::RenderTarget);
        description.setDepthTexture(depth_.get());
    }
    target_ = device.renderTarget(description);
}

void Framebuffer::resize(Device& device, glm::ivec2 size) {
    if (std::exchange(size_, size) == size) {
        return;
    }
    const auto remake = [&](const Image& image) {
        if (image) {
            device.resize(*image, size);
        }
    };
    std::ranges::for_each(colours_, remake);
    remake(depth_);
    device.recreate(*target_.target, "a render target");
}

void Framebuffer::record(QRhiCommandBuffer& commands, const std::function<void()>& draw, float clearDepth) const {
    commands.beginPass(target_.target.get(), QColor(0, 0, 0, 0), {clearDepth, 0});
    draw();
    commands.endPass();
}

} // namespace rigkiln::gpu
