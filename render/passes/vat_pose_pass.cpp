#include "render/passes/vat_pose_pass.h"

#include "core/base/maths.h"
#include "core/base/reject.h"
#include "render/passes/pose_pass.h"

namespace rigkiln::gpu {

PosedMesh readVertices(Device& device, QRhiBuffer* positions, QRhiBuffer* normals, int count) {
    const auto bytes = static_cast<quint32>(count * sizeof(glm::vec3));
    std::array<QRhiReadbackResult, 2> results;
    device.run([&](QRhiCommandBuffer&) {
        device.updates().readBackBuffer(positions, 0, bytes, results.data());
        device.updates().readBackBuffer(normals, 0, bytes, &results[1]);
    });
    const auto vectors = [&](const QRhiReadbackResult& result) {
        if (result.data.size() != bytes) {
            reject("the device cannot read vertices back");
        }
        const auto* first = reinterpret_cast<const glm::vec3*>(result.data.constData());
        return std::vector(first, first + count);
    };
    return {vectors(results[0]), vectors(results[1])};
}

PosedMesh readBakedPose(Device& device, const MeshStreams& mesh, const VatTextures& vat, QRhiBuffer* uniforms) {
    constexpr auto stage = Binding::ComputeStage;
    const Buffer positions = device.buffer(QRhiBuffer::StorageBuffer, mesh.vertexCount() * sizeof(glm::vec3));
    const Buffer normals = device.buffer(QRhiBuffer::StorageBuffer, mesh.vertexCount() * sizeof(glm::vec3));
    const Buffer count = device.uniformBuffer(sizeof(glm::ivec4));
    device.setUniforms(*count, glm::ivec4(mesh.vertexCount()));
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
