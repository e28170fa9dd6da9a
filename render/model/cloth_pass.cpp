#include "render/model/cloth_pass.h"

#include "core/base/maths.h"
#include "core/base/reject.h"
#include "render/model/skin_inputs.h"

namespace rigkiln::gpu {
namespace {

/// Mirrors Job in shaders/cloth_bind.comp.
struct BindUniforms {
    glm::vec3 origin;
    float fraction;
    std::uint32_t vertexCount;
    std::uint32_t particleCount;
};

} // namespace

ClothPass::ClothPass(Device& device, const ClothRun& run, std::span<const MeshStreams> meshes)
    : device_(device), run_(run), solver_(device, run.cloth->garments), player_(run, solver_),
      given_(device.buffer(QRhiBuffer::StorageBuffer, 3 * sizeof(glm::vec4) * solver_.particleCount())) {
    constexpr auto stage = Binding::ComputeStage;
    for (const ClothMesh& mesh : run.cloth->meshes) {
        const MeshStreams& streams = meshes[mesh.mesh];
        orReject(validate(mesh.bindings, streams.vertexCount(), solver_.particleCount()));
        ClothedRig& hasCloth = meshes_.emplace_back(
            streams.vertexCount(), device.uniformBuffer(sizeof(BindUniforms)),
            device.buffer(QRhiBuffer::StorageBuffer, mesh.bindings.size() * sizeof(VertexBinding)));
        device.upload<VertexBinding>(*hasCloth.vertexBindings, mesh.bindings);
        for (const int given : {0, 1}) {
            hasCloth.kernels[given] =
                Kernel(device, "cloth_bind.comp",
                       std::array{uniforms(0, hasCloth.uniforms),
                                  Binding::bufferLoad(1, stage, given == 1 ? given_.get() : solver_.stateBuffer()),
                                  reads(2, hasCloth.vertexBindings),
                                  Binding::bufferLoadStore(3, stage, streams.stream(Stream::Positions)),
                                  Binding::bufferLoadStore(4, stage, streams.stream(Stream::Normals))});
        }
    }
}

void ClothPass::update(const ClothFrame& frame) {
    drawsGiven_ = frame.particles != nullptr;
    if (drawsGiven_) {
        ClothState state(3 * frame.particles->size());
        std::ranges::transform(*frame.particles, state.begin(),
                               [](glm::vec3 particle) { return glm::vec4(particle, 0); });
        device_.upload<glm::vec4>(*given_, state);
    }
    const float fraction = drawsGiven_ ? 1 : player_.seek(frame.time);
    for (const ClothedRig& mesh : meshes_) {
        device_.setUniforms(*mesh.uniforms,
                            BindUniforms{run_.cloth->origin, fraction, static_cast<std::uint32_t>(mesh.vertexCount),
                                         solver_.particleCount()});
    }
}

void ClothPass::record(QRhiCommandBuffer& commands) const {

    for (const ClothedRig& mesh : meshes_) {
        mesh.kernels[drawsGiven_ ? 1 : 0].dispatch(commands, {divideUp(mesh.vertexCount, vertexGroupSize), 1});
    }
}

} // namespace rigkiln::gpu
