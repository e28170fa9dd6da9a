#pragma once

#include "render/device/device.h"

namespace rigkiln::gpu {

/// A compute shader with its bindings.
class Kernel {
public:
    Kernel() = default;
    Kernel(Device& device, const std::string& shader, std::span<const Binding> bindings)
        : bindings_(device.bindings(bindings)), pipeline_(device.computePipeline(shader, *bindings_)) {}

    /// Records a compute pass of `groups`, which the shader numbers with groupIndex() and may get a few more of.
    void record(QRhiCommandBuffer& commands, std::size_t groups) const;
    /// Dispatches within an open compute pass. `offset` is that of a uniform buffer at binding 1, if it was
    /// bound with a dynamic one.
    void dispatch(QRhiCommandBuffer& commands, glm::uvec2 groups, std::optional<quint32> offset = {}) const;

    /// An API takes 65,535 groups a side, so a long run is folded into rows. Mirrors shaders/groups.glsl.
    [[nodiscard]] static glm::uvec2 folded(std::size_t groups);

private:
    Bindings bindings_;
    QRhiComputePipeline* pipeline_ = nullptr;
};

// These functions make bindings for the compute stage.
[[nodiscard]] inline Binding reads(int slot, const Buffer& buffer) {
    return Binding::bufferLoad(slot, Binding::ComputeStage, buffer.get());
}
[[nodiscard]] inline Binding writes(int slot, const Buffer& buffer) {
    return Binding::bufferLoadStore(slot, Binding::ComputeStage, buffer.get());
}
[[nodiscard]] inline Binding writes(int slot, const Image& image) {
    return Binding::imageStore(slot, Binding::ComputeStage, image.get(), 0);
}
[[nodiscard]] inline Binding uniforms(int slot, const Buffer& buffer) {
    return Binding::uniformBuffer(slot, Binding::ComputeStage, buffer.get());
}

} // namespace rigkiln::gpu
