#include "render/passes/mesh_pass.h"

namespace rigkiln::gpu {

MeshPass::MeshPass(Device& device, Subject subject, Setup setup)
    : subject_(std::move(subject)), setup_(std::move(setup)) {
    for (std::size_t i = 0; i < subject_.model.meshes().size(); ++i) {
        bindings_.push_back(
            device.bindings(joined(joined(subject_.model.materialBindings(i), subject_.bindings), setup_.bindings)));
    }
}

QRhiGraphicsPipeline* MeshPass::pipelineFor(Device& device, const Material& material) {
    const bool cut = material.alphaCutoff > 0;
    const bool cull = viewKind() == ViewKind::Camera && !material.doubleSided;
    GraphicsPipeline& kept = pipelines_[{cut, cull}];
    if (!kept) {
        const bool crowd = subject_.crowd != nullptr;
        const bool motion = hasMotion();
        QRhiGraphicsPipeline* pipeline =
            device.newPipeline(formatted("{}{}.vert", crowd ? "vat" : "mesh", motion ? "_motion" : ""),
                               setup_.shader + (cut ? "_cut.frag" : ".frag"), bindings_[0].get(), *setup_.target);
        pipeline->setVertexInputLayout(MeshStreams::inputLayout(crowd, motion));
        pipeline->setCullMode(cull ? QRhiGraphicsPipeline::Back : QRhiGraphicsPipeline::None);
        pipeline->setDepthTest(true);
        pipeline->setDepthWrite(true);
        kept = device.create(pipeline, formatted("the {} pipeline", setup_.shader));
    }
    return kept.get();
}

void MeshPass::update(Device& device, const Frame& frame) {
    chosen_.clear();
    if (viewKind() == ViewKind::Camera || frame.lighting.shadows) {
        for (const Mesh& mesh : frame.rig->meshes) {
            chosen_.push_back(pipelineFor(device, frame.materials[mesh.material]));
        }
    }
    if (!small_ && setup_.output && subject_.crowd != nullptr && subject_.crowd->statistics().crossover > 0) {
        small_.emplace(device, subject_.model, *subject_.crowd, *setup_.output, subject_.bindings, *setup_.target);
    }
    batches_ = small_ ? small_->run(device, frame) : 0;
}

bool MeshPass::use(QRhiCommandBuffer& commands, std::size_t mesh) const {
    if (mesh >= chosen_.size() || !subject_.model.isReady(mesh)) {
        return false;
    }
    commands.setGraphicsPipeline(chosen_[mesh]);
    useWholeTarget(commands, *setup_.target);
    commands.setShaderResources(bindings_[mesh].get());
    return true;
}

void MeshPass::record(QRhiCommandBuffer& commands) const {
    const std::span<const MeshStreams> meshes = subject_.model.meshes();
    if (subject_.crowd == nullptr) {
        for (std::size_t i = 0; use(commands, i); ++i) {
            meshes[i].draw(commands, hasMotion());
        }
        return;
    }
    for (const DeviceCrowd::Draw* draw : subject_.crowd->drawsFor(viewKind())) {
        if (use(commands, draw->mesh)) {
            subject_.crowd->record(commands, *draw, meshes[draw->mesh]);
        }
    }
    if (small_) {
        small_->merge(commands);
    }
}

} // namespace rigkiln::gpu
