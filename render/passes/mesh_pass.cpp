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
    const bool isTranslucent = setup_.kind == Kind::Translucent;
    if (isTranslucent && !material.isBlended) {
        return nullptr;
    }
    const bool cut = material.alphaCutoff > 0 && !isTranslucent;
    const bool cull = subject_.viewKind == ViewKind::Camera && !material.doubleSided;
    GraphicsPipeline& kept = pipelines_[{cut, cull}];
    if (!kept) {
        const bool crowd = subject_.crowd != nullptr;
        const bool motion = setup_.kind == Kind::WithMotion;
        QRhiGraphicsPipeline* pipeline =
            device.newPipeline(formatted("{}{}.vert", crowd ? "vat" : "mesh", motion ? "_motion" : ""),
                               setup_.shader + (cut ? "_cut.frag" : ".frag"), bindings_[0].get(), *setup_.target);
        pipeline->setVertexInputLayout(MeshStreams::inputLayout(crowd, motion));
        pipeline->setCullMode(cull ? QRhiGraphicsPipeline::Back : QRhiGraphicsPipeline::None);
        const bool hasDepth = setup_.target->target->description().depthTexture() != nullptr;
        pipeline->setDepthTest(hasDepth);
        pipeline->setDepthWrite(hasDepth);
        if (isTranslucent && !hasDepth) {
            using enum QRhiGraphicsPipeline::BlendFactor;
            pipeline->setTargetBlends({{.enable = true,
                                        .srcColor = OneMinusDstAlpha,
                                        .dstColor = One,
                                        .srcAlpha = OneMinusDstAlpha,
                                        .dstAlpha = One}});
        }
        kept = device.create(pipeline, formatted("the {} pipeline", setup_.shader));
    }
    return kept.get();
}

void MeshPass::update(Device& device, const Frame& frame) {
    chosen_.clear();
    for (const Mesh& mesh : frame.rig->meshes) {
        chosen_.push_back(pipelineFor(device, frame.materials[mesh.material]));
    }
}

bool MeshPass::isEmpty() const {
    return subject_.crowd != nullptr && subject_.crowd->drawsFor(subject_.viewKind).empty();
}

bool MeshPass::use(QRhiCommandBuffer& commands, std::size_t mesh) const {
    if (chosen_[mesh] == nullptr || !subject_.model.isReady(mesh)) {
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
        for (std::size_t i = 0; i < meshes.size(); ++i) {
            if (use(commands, i)) {
                meshes[i].draw(commands, setup_.kind == Kind::WithMotion);
            }
        }
        return;
    }
    for (const DeviceCrowd::Draw* draw : subject_.crowd->drawsFor(subject_.viewKind)) {
        if (use(commands, draw->mesh)) {
            subject_.crowd->record(commands, *draw, meshes[draw->mesh]);
        }
    }
}

} // namespace rigkiln::gpu
