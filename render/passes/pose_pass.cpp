#include "render/passes/pose_pass.h"

#include "core/base/maths.h"
#include "core/base/reject.h"

namespace rigkiln::gpu {
namespace {

struct PoseUniforms {
    std::uint32_t vertexCount;
    std::uint32_t jointCount;
    std::uint32_t morphCount;
};

/// Three rows for each joint, then the morph weights in fours.
std::size_t poseVectors(const Mesh& mesh) {
    return 3 * mesh.joints.size() + divideUp<std::size_t>(mesh.morphTargets.size(), 4);
}

template <class T>
Buffer joined(Device& device, const std::vector<T>& first, const std::vector<T>& second) {
    Buffer buffer = device.buffer(QRhiBuffer::StorageBuffer, (first.size() + second.size()) * sizeof(T));
    device.upload<T>(*buffer, first);
    device.upload<T>(*buffer, second, first.size());
    return buffer;
}

} // namespace

MeshPoser::MeshPoser(Device& device, const Mesh& mesh, const MeshStreams& streams) : mesh_(&mesh), streams_(&streams) {
    if (!device.hasCompute()) {
        return;
    }
    constexpr auto stage = Binding::ComputeStage;
    constants_.push_back(device.uniformBuffer(sizeof(PoseUniforms)));
    device.setUniforms(*constants_[0], PoseUniforms{static_cast<std::uint32_t>(mesh.vertexCount()),
                                                    static_cast<std::uint32_t>(mesh.joints.size()),
                                                    static_cast<std::uint32_t>(mesh.morphTargets.size())});
    constants_.push_back(joined(device, mesh.positions, mesh.normals));
    constants_.push_back(joined(device, mesh.influences.first, mesh.morphDeltas.first));
    constants_.push_back(device.bufferOf(QRhiBuffer::StorageBuffer, mesh.influences.items));
    constants_.push_back(device.bufferOf(QRhiBuffer::StorageBuffer, mesh.morphDeltas.items));
    pose_ = device.buffer(QRhiBuffer::StorageBuffer, poseVectors(mesh) * sizeof(glm::vec4));
    bindings_ = device.bindings(std::array{
        Binding::uniformBuffer(0, stage, constants_[0].get()), Binding::bufferLoad(1, stage, constants_[1].get()),
        Binding::bufferLoad(2, stage, constants_[2].get()), Binding::bufferLoad(3, stage, constants_[3].get()),
        Binding::bufferLoad(4, stage, constants_[4].get()), Binding::bufferLoad(5, stage, pose_.get()),
        Binding::bufferStore(6, stage, streams.stream(Stream::Positions)),
        Binding::bufferStore(7, stage, streams.stream(Stream::Normals))});
}

void MeshPoser::update(Device& device, const MeshPose& pose) {
    if (!device.hasCompute()) {
        const PosedMesh posed = deformMesh(*mesh_, pose);
        orReject(streams_->rewrite(device, Stream::Positions, posed.positions));
        orReject(streams_->rewrite(device, Stream::Normals, posed.normals));
        return;
    }
    std::vector<glm::vec4> vectors(poseVectors(*mesh_));
    for (std::size_t i = 0; i < pose.joints.size(); ++i) {
        const glm::mat4 rows = glm::transpose(pose.joints[i]);
        std::ranges::copy(std::array{rows[0], rows[1], rows[2]}, &vectors[3 * i]);
    }
    for (std::size_t i = 0; i < pose.morphWeights.size(); ++i) {
        vectors[3 * pose.joints.size() + i / 4][static_cast<int>(i % 4)] = pose.morphWeights[i];
    }
    device.upload<glm::vec4>(*pose_, vectors);
}

PosePass::PosePass(Device& device, const Rig& rig, std::span<const MeshStreams> streams) {
    for (std::size_t i = 0; i < streams.size(); ++i) {
        meshes_.emplace_back(device, rig.meshes[i], streams[i]);
    }
    if (device.hasCompute()) {
        pipeline_ = device.computePipeline("pose.comp", meshes_[0].bindings_.get());
    }
}

void PosePass::update(Device& device, const Pose& pose) {
    for (std::size_t i = 0; i < meshes_.size(); ++i) {
        meshes_[i].update(device, pose[i]);
    }
}

void PosePass::record(QRhiCommandBuffer& commands) const {
    if (!pipeline_) {
        return;
    }
    commands.beginComputePass();
    commands.setComputePipeline(pipeline_.get());
    for (const MeshPoser& mesh : meshes_) {
        commands.setShaderResources(mesh.bindings_.get());
        commands.dispatch(divideUp(mesh.streams_->vertexCount(), vertexGroupSize), 1, 1);
    }
    commands.endComputePass();
}

} // namespace rigkiln::gpu
