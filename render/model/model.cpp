#include "render/model/model.h"

#include "core/base/reject.h"
#include "core/playback/frame/curvature.h"
#include "core/playback/frame/posing.h"

namespace rigkiln::gpu {

Model::Model(Device& device, const Frame& frame)
    : rig_(frame.rig), levels_(frame.textures), hasCurvatures_(frame.hasSkin()), textures_(device, frame),
      colours_(rig_->meshes.size()) {
    meshes_.reserve(rig_->meshes.size()); // The pose passes point into it.
    const std::vector<std::vector<float>> curvatures = curvaturesOf(frame);
    for (const Mesh& mesh : rig_->meshes) {
        const auto index = static_cast<int>(meshes_.size());
        meshes_.emplace_back(device, uploads_, mesh,
                             frame.isCrowd() ? texelsOf(*frame.crowd().crowdAssets, index)
                                             : std::vector<std::uint32_t>(),
                             hasCurvatures_ ? curvatures[index] : std::span<const float>());
        maps_.push_back(mapsOf(rig_->materials[mesh.material], frame.tintOf(index)));
        if (!frame.isCrowd()) {
            posing_.emplace_back(device, uploads_, mesh, meshes_.back());
        }
        uniforms_.push_back(device.uniformBuffer(sizeof(MaterialUniforms)));
        readyAt_.push_back(uploads_.queued());
    }
}

void Model::update(Device& device, const Frame& frame) {
    const std::size_t sentBefore = uploads_.sent();
    // A crowd's vertices are read back, and drawn in compute, without waiting for any mesh.
    frame.progressive && !frame.isCrowd() ? uploads_.send(device, bytesPerFrame) : uploads_.finish(device);
    if (frame.colours && uploads_.sent() > sentBefore) {
        device.run([](QRhiCommandBuffer&) {}); // Two uploads to one range may not share a batch.
    }
    const bool hasCloth = frame.hasCloth() && loaded() == 1;
    for (std::size_t i = 0; i < meshes_.size() && isReady(i); ++i) {
        const Mesh& mesh = rig_->meshes[i];
        device.setUniforms(*uniforms_[i], materialUniforms(frame, static_cast<int>(i)));
        if (std::exchange(colours_[i], frame.colours) != frame.colours) {
            orReject(
                meshes_[i].rewrite(device, Stream::Colours, frame.colours ? (*frame.colours)[i] : ownColours(mesh)));
        }
        const bool isCloth = hasCloth && frame.cloth().track->cloth().moves(i);
        if (!posing_.empty() && !isCloth) {
            posing_[i].update(device, frame.character().pose[i],
                              frame.previous ? &frame.previous->character().pose[i] : nullptr);
        }
    }
    if (hasCloth && frame.previous) {
        applyCloth(device, frame.earlier(), false);
        device.run([this](QRhiCommandBuffer& commands) { recordPosing(commands); });
    }
    clothIsDue_ = false;
    if (hasCloth) {
        applyCloth(device, frame, frame.previous.has_value());
    } else {
        cloth_.reset();
    }
}

void Model::applyCloth(Device& device, const Frame& frame, bool keepPrevious) {
    const ClothRun& run = frame.cloth().track->run();
    for (const ClothMesh& mesh : run.cloth->meshes) {
        posing_[mesh.mesh].lend(device, frame.character().pose[mesh.mesh], keepPrevious);
    }
    if (device.hasCompute()) {
        if (!cloth_ || cloth_->run() != run) {
            cloth_.emplace(device, run, meshes_);
        }
        cloth_->update(frame.cloth());
        clothIsDue_ = true;
        return;
    }
    const std::vector<PosedMesh> before = keepPrevious ? poseOnCpu(frame.earlier()) : std::vector<PosedMesh>();
    const std::vector<PosedMesh> posed = poseOnCpu(frame);
    for (const ClothMesh& mesh : run.cloth->meshes) {
        orReject(meshes_[mesh.mesh].rewrite(device, Stream::Positions, posed[mesh.mesh].positions));
        orReject(meshes_[mesh.mesh].rewrite(device, Stream::Normals, posed[mesh.mesh].normals));
        if (keepPrevious) {
            orReject(meshes_[mesh.mesh].rewrite(device, Stream::PreviousPositions, before[mesh.mesh].positions));
        }
    }
}

std::vector<glm::vec3> Model::particles(const Frame& frame) {
    return cloth_ ? cloth_->particlesAt(frame.cloth().time) : particlesOnCpu(frame);
}

void Model::recordPosing(QRhiCommandBuffer& commands) {
    if (std::ranges::none_of(posing_, &PosePass::isDue)) {
        return;
    }
    commands.beginComputePass();
    for (PosePass& pass : posing_) {
        if (pass.isDue()) {
            pass.record(commands);
        }
    }
    commands.endComputePass();
    if (std::exchange(clothIsDue_, false)) {
        commands.beginComputePass(); // QRhi allows a buffer only one kind of access in a pass.
        cloth_->record(commands);
        commands.endComputePass();
    }
}

float Model::loaded() const {
    const std::size_t left = uploads_.queued() - uploads_.sent();
    return left == 0 ? 1 : std::min(1 - static_cast<float>(left) / static_cast<float>(uploads_.queued()), 0.999f);
}

std::vector<Binding> Model::materialBindings(std::size_t mesh) const {
    return joined({Binding::uniformBuffer(1, Binding::FragmentStage, uniforms_[mesh].get())},
                  textureBindings(mesh, Binding::FragmentStage));
}

std::vector<Binding> Model::textureBindings(std::size_t mesh, Binding::StageFlags stages) const {
    std::vector<Binding> bindings;
    for (const auto [slot, texture] : std::views::zip(mapSlots, maps_[mesh])) {
        bindings.push_back(textures_.binding(slot, texture, stages));
    }
    return bindings;
}

} // namespace rigkiln::gpu
