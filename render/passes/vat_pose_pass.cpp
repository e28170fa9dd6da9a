#include "render/passes/vat_pose_pass.h"

#include "core/base/maths.h"
#include "render/passes/pose_pass.h"

namespace rigkiln::gpu {

PosedMesh readVertices(Device& device, QRhiBuffer* positions, QRhiBuffer* normals, int count) {
    const auto vectors = [&](QRhiBuffer* buffer) {
        const QByteArray bytes = device.read(*buffer, count * sizeof(glm::vec3));
        const auto* first = reinterpret_cast<const glm::vec3*>(bytes.constData());
        return std::vector(first, first + count);
    };
    return {vectors(positions), vectors(normals)};
}

PosedMesh readBakedPose(Device& device, const MeshStreams& mesh, const VatTextures& vat, QRhiBuffer* uniforms,
                        int instance) {
    constexpr auto stage = Binding::ComputeStage;
    const Buffer positions = device.buffer(QRhiBuffer::StorageBuffer, mesh.vertexCount() * sizeof(glm::vec3));
    const Buffer normals = device.buffer(QRhiBuffer::StorageBuffer, mesh.vertexCount() * sizeof(glm::vec3));
    const Buffer count = device.uniformBuffer(sizeof(glm::ivec4));
    device.setUniforms(*count, glm::ivec4(mesh.vertexCount(), instance, 0, 0));
    const Bindings bindings = device.bindings(
        std::array{Binding::uniformBuffer(0, stage, uniforms), Binding::uniformBuffer(1, stage, count.get()),
                   Binding::bufferLoad(2, stage, mesh.stream(Stream::Positions)),
                   Binding::bufferLoad(3, stage, mesh.stream(Stream::Normals)),
                   Binding::bufferLoad(4, stage, mesh.lookups()), Binding::bufferStore(5, stage, positions.get()),
                   Binding::bufferStore(6, stage, normals.get()), vat.bindings(stage)[0], vat.bindings(stage)[1]});
    QRhiComputePipeline* pipeline = device.computePipeline("vat_pose.comp", *bindings);
    device.compute([&](QRhiCommandBuffer& commands) {
        commands.setComputePipeline(pipeline);
        commands.setShaderResources(bindings.get());
        commands.dispatch(divideUp(mesh.vertexCount(), vertexGroupSize), 1, 1);
    });
    return readVertices(device, positions.get(), normals.get(), mesh.vertexCount());
}

} // namespace rigkiln::gpu
