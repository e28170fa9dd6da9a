#include "render/model/pose_pass.h"

#include "core/base/maths.h"
#include "core/base/reject.h"

namespace rigkiln::gpu {

PosePass::PosePass(Device& device, UploadQueue& uploads, const Mesh& mesh, const MeshStreams& streams)
    : mesh_(&mesh), streams_(&streams) {
    if (!device.hasCompute()) {
        return;
    }
    constexpr auto stage = Binding::ComputeStage;
    kernel_ = {device, "pose.comp",
               joined(inputs_.emplace(device, uploads, mesh).bindings(),
                      {Binding::bufferLoadStore(6, stage, streams.stream(Stream::Positions)),
                       Binding::bufferStore(7, stage, streams.stream(Stream::Normals))})};
}

void PosePass::update(Device& device, const MeshPose& pose, const MeshPose* previous) {
    const bool keepPrevious = previous != nullptr && *previous != previous_;
    if (keepPrevious && (!device.hasCompute() || pose.cached)) {
        orReject(streams_->rewrite(device, Stream::PreviousPositions, deformMesh(*mesh_, *previous).positions));
    } else if (keepPrevious && *previous != current_) {
        setPose(device, *previous, false);
        device.compute([this](QRhiCommandBuffer& commands) { record(commands); });
    }
    if (keepPrevious) {
        previous_ = *previous;
    }
    if (keepPrevious || pose != current_) {
        setPose(device, pose, keepPrevious);
    }
}

void PosePass::lend(Device& device, const MeshPose& pose, bool keepPrevious) {
    if (device.hasCompute()) {
        setPose(device, pose, keepPrevious);
    }
    current_ = previous_ = {};
}

void PosePass::setPose(Device& device, const MeshPose& pose, bool keepPrevious) {
    const Mesh& mesh = *mesh_;
    current_ = pose;
    if (!device.hasCompute() || pose.cached) {
        const PosedMesh posed = deformMesh(mesh, pose);
        orReject(streams_->rewrite(device, Stream::Positions, posed.positions));
        orReject(streams_->rewrite(device, Stream::Normals, posed.normals));
        return;
    }
    inputs_->set(device, std::array{&pose}, keepPrevious);
    due_ = true;
}

void PosePass::record(QRhiCommandBuffer& commands) {
    kernel_.dispatch(commands, {divideUp(mesh_->vertexCount(), vertexGroupSize), 1});
    due_ = false;
}

} // namespace rigkiln::gpu
