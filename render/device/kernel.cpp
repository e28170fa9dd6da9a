#include "render/device/kernel.h"

#include "core/base/maths.h"

namespace rigkiln::gpu {

glm::uvec2 Kernel::folded(std::size_t groups) {
    constexpr std::size_t row = 1024;
    return {std::min(groups, row), divideUp(groups, row)};
}

void Kernel::record(QRhiCommandBuffer& commands, std::size_t groups) const {
    commands.beginComputePass();
    dispatch(commands, folded(groups));
    commands.endComputePass();
}

void Kernel::dispatch(QRhiCommandBuffer& commands, glm::uvec2 groups, std::optional<quint32> offset) const {
    const QRhiCommandBuffer::DynamicOffset dynamic(1, offset.value_or(0));
    commands.setComputePipeline(pipeline_);
    commands.setShaderResources(bindings_.get(), offset ? 1 : 0, &dynamic);
    commands.dispatch(static_cast<int>(groups.x), static_cast<int>(groups.y), 1);
}

} // namespace rigkiln::gpu
