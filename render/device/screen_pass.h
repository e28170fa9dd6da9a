#pragma once

#include "render/device/device.h"

namespace rigkiln::gpu {

/// Runs a fragment shader over a whole target.
class ScreenPass {
public:
    enum class Depth {
        Far, ///< The shader runs wherever no mesh has been drawn.
        Own, ///< The shader gives a depth, tested and kept as a mesh's is.
    };

    /// Holds on to the target.
    ScreenPass(Device& device, const std::string& shader, std::span<const Binding> bindings, const RenderTarget& target,
               Depth depth = Depth::Far);

    /// Records the draw. Call it within the target's pass.
    void record(QRhiCommandBuffer& commands) const;

private:
    const RenderTarget& target_;
    Bindings bindings_;
    GraphicsPipeline pipeline_;
};

} // namespace rigkiln::gpu
