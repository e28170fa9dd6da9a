#include "render/passes/mesh_pass.h"

namespace rigkiln::gpu {

MeshPass::MeshPass(Device& device, const Model& model, Setup setup) : model_(model), setup_(std::move(setup)) {
    for (std::size_t i = 0; i < model.meshes().size(); ++i) {
        std::vector<Binding> list = model.materialBindings(i);
        list.insert(list.end(), setup_.bindings.begin(), setup_.bindings.end());
        bindings_.push_back(device.bindings(list));
    }
}

void MeshPass::update(Device& device, const Frame& frame) {
    instances_ = frame.crowd ? frame.crowd->crowd.count : 1;
    chosen_.clear();
    for (const Mesh& mesh : frame.rig->meshes) {
        const Material& material = frame.materials[mesh.material];
        const bool cut = material.alphaCutoff > 0;
        const bool cull = setup_.cullBack && !material.doubleSided;
        GraphicsPipeline& kept = pipelines_[{cut, cull}];
        if (!kept) {
            QRhiGraphicsPipeline* pipeline = device.newPipeline(
                std::format("{}{}.vert", frame.crowd ? "vat" : "mesh", setup_.motion ? "_motion" : ""),
                setup_.shader + (cut ? "_cut.frag" : ".frag"), bindings_[0].get(), *setup_.target);
            pipeline->setVertexInputLayout(MeshStreams::inputLayout());
            pipeline->setCullMode(cull ? QRhiGraphicsPipeline::Back : QRhiGraphicsPipeline::None);
            pipeline->setDepthTest(true);
            pipeline->setDepthWrite(true);
            kept = device.create(pipeline, std::format("the {} pipeline", setup_.shader));
        }
        chosen_.push_back(kept.get());
    }
}

void MeshPass::record(QRhiCommandBuffer& commands) const {
    for (std::size_t i = 0; i < chosen_.size() && model_.isReady(i); ++i) {
        commands.setGraphicsPipeline(chosen_[i]);
        useWholeTarget(commands, *setup_.target);
        commands.setShaderResources(bindings_[i].get());
        model_.meshes()[i].draw(commands, instances_);
    }
}

} // namespace rigkiln::gpu
