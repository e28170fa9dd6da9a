#include "render/model.h"

#include "render/uniforms.h"

namespace rigkiln::gpu {

Model::Model(Device& device, const Frame& frame) : rig_(frame.rig), levels_(frame.textures), textures_(device, frame) {
    for (const Mesh& mesh : rig_->meshes) {
        meshes_.emplace_back(device, mesh, frame.crowd ? &frame.crowd->vat->shape.layout : nullptr);
        uniforms_.push_back(device.uniformBuffer(sizeof(MaterialUniforms)));
    }
    if (!frame.crowd) {
        posing_.emplace(device, *rig_, meshes_);
    }
}

void Model::update(Device& device, const Frame& frame) {
    for (std::size_t i = 0; i < meshes_.size(); ++i) {
        device.setUniforms(*uniforms_[i], materialUniforms(frame, frame.materials[rig_->meshes[i].material]));
    }
    if (posing_) {
        posing_->update(device, frame.pose);
    }
}

void Model::recordPosing(QRhiCommandBuffer& commands) const {
    if (posing_) {
        posing_->record(commands);
    }
}

std::vector<Binding> Model::materialBindings(std::size_t mesh) const {
    std::vector bindings{Binding::uniformBuffer(1, Binding::FragmentStage, uniforms_[mesh].get())};
    for (const int texture : textureSlots(rig_->materials[rig_->meshes[mesh].material])) {
        bindings.push_back(textures_.binding(static_cast<int>(bindings.size()) + 1, texture));
    }
    return bindings;
}

} // namespace rigkiln::gpu
