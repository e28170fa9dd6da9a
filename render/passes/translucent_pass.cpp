#include "render/passes/translucent_pass.h"

#include "render/device/pixel_pass.h"

namespace rigkiln::gpu {

TranslucentPass::TranslucentPass(Device& device, const Subject& subject, QRhiTexture* solidDepths)
    : nearPlane_(device, {}, {1, 1}),
      blended_(device,
               {.colours = {device.hasFloatTargets() ? QRhiTexture::RGBA16F : QRhiTexture::RGBA8}, .depth = false},
               {1, 1}) {
    QRhiTexture* front = nearPlane_.depth();
    for (int layer = 0; layer <= sortedLayers; ++layer) {
        const std::vector bounds{fetches(device, 13, solidDepths), fetches(device, 14, front)};
        QRhiTexture* own = solidDepths;
        if (layer < sortedLayers) {
            own = layers_.emplace_back(device, Framebuffer::Format(), glm::ivec2(1)).depth();
            depths_.emplace_back(
                device, subject,
                MeshPass::Setup{&layers_.back().target(), "layer_depth", MeshPass::Kind::Translucent, bounds});
        }
        colours_.emplace_back(device, subject,
                              MeshPass::Setup{&blended_.target(), "layer_colour", MeshPass::Kind::Translucent,
                                              joined(bounds, {fetches(device, 15, own)})});
        front = own;
    }
}

void TranslucentPass::update(Device& device, const Frame& frame) {
    blended_.resize(device, frame.size);
    for (auto [layer, pass] : std::views::zip(layers_, depths_)) {
        layer.resize(device, frame.size);
        pass.update(device, frame);
    }
    for (MeshPass& pass : colours_) {
        pass.update(device, frame);
    }
}

void TranslucentPass::record(QRhiCommandBuffer& commands) const {
    nearPlane_.record(commands, [] {}, 0);
    for (std::size_t i = 0; i < layers_.size(); ++i) {
        layers_[i].record(commands, [&] { depths_[i].record(commands); });
    }
    blended_.record(commands, [&] {
        for (const MeshPass& pass : colours_) {
            pass.record(commands);
        }
    });
}

} // namespace rigkiln::gpu
