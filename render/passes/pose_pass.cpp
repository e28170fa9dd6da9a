#include "render/passes/pose_pass.h"

#include "core/base/maths.h"
#include "core/base/reject.h"

namespace rigkiln::gpu {
namespace {

/// Mirrors Job in shaders/pose.comp.
struct PoseUniforms {
    std::uint32_t vertexCount;
    std::uint32_t jointCount;
    std::uint32_t morphsAt; ///< Vectors into the pose; 0 for none.
    std::uint32_t dualsAt;
    std::uint32_t pointSkin;
    std::uint32_t keepPrevious;
    float dualShare;
};

constexpr std::size_t vectorsPerDual = 5;

// The pose's buffer has three rows for each matrix, then the dual joints, then the morph weights in fours.
std::size_t dualsAt(const Mesh& mesh) {
    return 3 * mesh.paletteSize();
}

std::size_t morphsAt(const Mesh& mesh) {
    return dualsAt(mesh) + (mesh.dualShare > 0 ? vectorsPerDual * mesh.joints.size() : 0);
}

std::size_t poseVectors(const Mesh& mesh) {
    return morphsAt(mesh) + divideUp<std::size_t>(mesh.morphTargets.size(), 4);
}

std::vector<glm::vec4> packPose(const Mesh& mesh, const MeshPose& pose) {
    std::vector<glm::vec4> vectors;
    vectors.reserve(poseVectors(mesh));
    for (const glm::mat4& joint : pose.joints) {
        const glm::mat4 rows = glm::transpose(joint);
        vectors.insert(vectors.end(), {rows[0], rows[1], rows[2]});
    }
    for (const auto& [r, d, stretch] : pose.duals) {
        const glm::mat3x4 rows = glm::transpose(stretch);
        vectors.insert(vectors.end(), {{r.x, r.y, r.z, r.w}, {d.x, d.y, d.z, d.w}, rows[0], rows[1], rows[2]});
    }
    vectors.resize(poseVectors(mesh));
    for (std::size_t i = 0; i < pose.morphWeights.size(); ++i) {
        vectors[morphsAt(mesh) + i / 4][static_cast<int>(i % 4)] = pose.morphWeights[i];
    }
    return vectors;
}

/// A storage buffer of one array, or of two end to end.
template <class T>
Buffer storage(Device& device, UploadQueue& uploads, const std::vector<T>& first, const std::vector<T>& second = {}) {
    Buffer buffer = device.buffer(QRhiBuffer::StorageBuffer, (first.size() + second.size()) * sizeof(T));
    uploads.add(*buffer, first);
    uploads.add(*buffer, second, first.size());
    return buffer;
}

} // namespace

PosePass::PosePass(Device& device, UploadQueue& uploads, const Mesh& mesh, const MeshStreams& streams)
    : mesh_(&mesh), streams_(&streams) {
    if (!device.hasCompute()) {
        return;
    }
    constants_.push_back(storage(device, uploads, mesh.normals, mesh.isPointSkinned() ? mesh.points : mesh.positions));
    constants_.push_back(storage(device, uploads, mesh.influences.first, mesh.morphDeltas.first));
    constants_.push_back(storage(device, uploads, mesh.influences.items));
    constants_.push_back(storage(device, uploads, mesh.morphDeltas.items));
    uniforms_ = device.uniformBuffer(sizeof(PoseUniforms));
    pose_ = device.buffer(QRhiBuffer::StorageBuffer, poseVectors(mesh) * sizeof(glm::vec4));
    constexpr auto stage = Binding::ComputeStage;
    bindings_ = device.bindings(std::array{
        Binding::uniformBuffer(0, stage, uniforms_.get()), Binding::bufferLoad(1, stage, constants_[0].get()),
        Binding::bufferLoad(2, stage, constants_[1].get()), Binding::bufferLoad(3, stage, constants_[2].get()),
        Binding::bufferLoad(4, stage, constants_[3].get()), Binding::bufferLoad(5, stage, pose_.get()),
        Binding::bufferLoadStore(6, stage, streams.stream(Stream::Positions)),
        Binding::bufferStore(7, stage, streams.stream(Stream::Normals))});
    pipeline_ = device.computePipeline("pose.comp", *bindings_);
}

void PosePass::update(Device& device, const MeshPose& pose, const MeshPose* previous) {
    const bool keepPrevious = previous != nullptr && *previous != previous_;
    if (keepPrevious && !device.hasCompute()) {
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
    if (!device.hasCompute()) {
        const PosedMesh posed = deformMesh(mesh, pose);
        orReject(streams_->rewrite(device, Stream::Positions, posed.positions));
        orReject(streams_->rewrite(device, Stream::Normals, posed.normals));
        return;
    }
    device.upload<glm::vec4>(*pose_, packPose(mesh, pose));
    device.setUniforms(
        *uniforms_, PoseUniforms{.vertexCount = static_cast<std::uint32_t>(mesh.vertexCount()),
                                 .jointCount = static_cast<std::uint32_t>(mesh.joints.size()),
                                 .morphsAt = static_cast<std::uint32_t>(mesh.morphTargets.empty() ? 0 : morphsAt(mesh)),
                                 .dualsAt = static_cast<std::uint32_t>(dualsAt(mesh)),
                                 .pointSkin = mesh.isPointSkinned() ? 1U : 0U,
                                 .keepPrevious = keepPrevious ? 1U : 0U,
                                 .dualShare = mesh.dualShare});
    due_ = true;
}

void PosePass::record(QRhiCommandBuffer& commands) {
    commands.setComputePipeline(pipeline_);
    commands.setShaderResources(bindings_.get());
    commands.dispatch(divideUp(mesh_->vertexCount(), vertexGroupSize), 1, 1);
    due_ = false;
}

} // namespace rigkiln::gpu
