#pragma once

#include "render/device/framebuffer.h"

namespace rigkiln::gpu {

/// The plainest way to draw a VAT crowd, which the benchmark measures ours against: one instanced draw of one mesh, two
/// filtered texture reads a vertex, and one light. It has no levels of detail, culling, materials or shadows. Failures
/// are rejections.
class PlainInstancing {
public:
    /// Takes the first clip of the frame's first character, and where the instances stand.
    PlainInstancing(Device& device, const Frame& frame);

    /// Draws with the instances `seconds` after that frame, and reads back so many pixels of the top left corner.
    [[nodiscard]] QImage draw(Device& device, double seconds, QSize corner);

private:
    struct Uniforms {
        glm::mat4 toClip;
        float laps;
        float frames;
    };

    Uniforms uniforms_;
    float duration_;
    quint32 indexCount_ = 0;
    quint32 instanceCount_;
    Framebuffer framebuffer_;
    Buffer block_;
    Buffer indices_;
    Buffer instances_;
    std::array<Image, 2> textures_; ///< Positions and normals, with a row for each frame.
    Bindings bindings_;
    GraphicsPipeline pipeline_;
};

} // namespace rigkiln::gpu
