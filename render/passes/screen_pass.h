#pragma once

#include "render/device.h"

namespace rigkiln::gpu {

/// Runs a fragment shader over a whole target, wherever no mesh has been drawn into its depth.
class ScreenPass {
public:
    /// Holds on to the target.
    ScreenPass(Device& device, const std::string& shader, std::span<const Binding> bindings,
               const RenderTarget& target);

    /// Call within the target's pass.
    void record(QRhiCommandBuffer& commands) const;

private:
    const RenderTarget& target_;
    Bindings bindings_;
    GraphicsPipeline pipeline_;
};

} // namespace rigkiln::gpu
