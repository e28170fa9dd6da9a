#include "render/passes/shadow_pass.h"

namespace rigkiln::gpu {

ShadowPass::ShadowPass(Device& device, const Subject& subject)
    : map_(device, {}, {1, 1}), meshes_(device, subject, {&map_.target(), "shadow"}) {
    if (subject.usesCompute()) {
        small_.emplace(device, subject, ComputeRasteriser::Output::Shadow, map_);
    }
}

void ShadowPass::update(Device& device, const Frame& frame) {
    map_.resize(device, glm::ivec2(Lighting::shadowSize));
    meshes_.update(device, frame);
    if (small_) {
        const Recording drawLarge = [this](QRhiCommandBuffer& commands) { recordMeshes(commands); };
        small_->begin(device, frame, {}, meshes_.isEmpty() ? Recording() : drawLarge);
    }
}

void ShadowPass::recordMeshes(QRhiCommandBuffer& commands) const {
    map_.record(commands, [&] { meshes_.record(commands); });
}

void ShadowPass::record(QRhiCommandBuffer& commands) const {
    small_ ? small_->finish(commands) : recordMeshes(commands);
}

} // namespace rigkiln::gpu
