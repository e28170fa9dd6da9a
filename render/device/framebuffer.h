#pragma once

#include "render/device/device.h"

namespace rigkiln::gpu {

/// Textures that a pass draws into, with depth as needed. Resizing keeps the objects, and so the pipelines
/// and binding sets that refer to them.
class Framebuffer {
public:
    struct Format {
        std::vector<QRhiTexture::Format> colours;
        bool depth = true;
    };

    Framebuffer(Device& device, const Format& format, glm::ivec2 size);

    void resize(Device& device, glm::ivec2 size);

    [[nodiscard]] const RenderTarget& target() const { return target_; }
    [[nodiscard]] QRhiTexture* colour(std::size_t index = 0) const { return colours_[index].get(); }
    [[nodiscard]] QRhiTexture* depth() const { return depth_.get(); }

    /// Clears, lets `draw` record, and ends the pass.
    void record(QRhiCommandBuffer& commands, const std::function<void()>& draw, float clearDepth = 1) const;

private:
    glm::ivec2 size_;
    std::vector<Image> colours_;
    Image depth_;
    RenderTarget target_;
};

} // namespace rigkiln::gpu
