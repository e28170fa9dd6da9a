#include "render/device/screen_pass.h"

namespace rigkiln::gpu {

ScreenPass::ScreenPass(Device& device, const std::string& shader, std::span<const Binding> bindings,
                       const RenderTarget& target, Depth depth)
    : target_(target), bindings_(device.bindings(bindings)) {
    QRhiGraphicsPipeline* pipeline = device.newPipeline("screen.vert", shader, bindings_.get(), target);
    pipeline->setDepthTest(target.target->description().depthTexture() != nullptr);
    pipeline->setDepthOp(depth == Depth::Own ? QRhiGraphicsPipeline::Less : QRhiGraphicsPipeline::LessOrEqual);
    pipeline->setDepthWrite(depth == Depth::Own);
    pipeline_ = device.create(pipeline, "the pipeline for " + shader);
}

void ScreenPass::record(QRhiCommandBuffer& commands) const {
    commands.setGraphicsPipeline(pipeline_.get());
    useWholeTarget(commands, target_);
    commands.setShaderResources();
    commands.draw(3);
}

} // namespace rigkiln::gpu
