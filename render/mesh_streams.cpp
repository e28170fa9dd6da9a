#include "render/mesh_streams.h"

namespace rigkiln::gpu {

MeshStreams::MeshStreams(Device& device, const Mesh& mesh, const VatLayout* layout)
    : vertexCount_(mesh.vertexCount()), indexCount_(static_cast<quint32>(mesh.indices.size())) {
    std::vector<glm::vec4> lookups;
    lookups.reserve(vertexCount_);
    for (int i = 0; i < vertexCount_; ++i) {
        lookups.emplace_back(mesh.uvs.empty() ? glm::vec2(0) : mesh.uvs[i],
                             layout != nullptr ? layout->texelAt(mesh.secondUvs[i]) : glm::ivec2(0));
    }
    const auto usage = QRhiBuffer::VertexBuffer | QRhiBuffer::StorageBuffer;
    streams_ = {device.bufferOf(usage, mesh.positions), device.bufferOf(usage, mesh.normals),
                device.bufferOf(usage, mesh.colours.empty() ? std::vector(vertexCount_, glm::vec3(1)) : mesh.colours)};
    lookups_ = device.bufferOf(usage, lookups);
    indices_ = device.bufferOf(QRhiBuffer::IndexBuffer, mesh.indices);
}

Result<> MeshStreams::rewrite(Device& device, Stream which, std::span<const glm::vec3> values) const {
    if (std::ssize(values) != vertexCount_) {
        constexpr Names<Stream, 3> names{{"positions", "normals", "colours"}};
        return fail("{} {} were given for a mesh of {} vertices", values.size(), names[which], vertexCount_);
    }
    device.upload(*stream(which), values);
    return {};
}

QRhiVertexInputLayout MeshStreams::inputLayout() {
    using Attribute = QRhiVertexInputAttribute;
    QRhiVertexInputLayout layout;
    layout.setBindings({{sizeof(glm::vec3)}, {sizeof(glm::vec3)}, {sizeof(glm::vec3)}, {sizeof(glm::vec4)}});
    layout.setAttributes({{0, 0, Attribute::Float3, 0},
                          {1, 1, Attribute::Float3, 0},
                          {2, 2, Attribute::Float3, 0},
                          {3, 3, Attribute::Float4, 0}});
    return layout;
}

void MeshStreams::draw(QRhiCommandBuffer& commands, int instances) const {
    const std::array<QRhiCommandBuffer::VertexInput, 4> inputs{
        {{stream(Stream::Positions), 0}, {stream(Stream::Normals), 0}, {stream(Stream::Colours), 0}, {lookups(), 0}}};
    commands.setVertexInput(0, inputs.size(), inputs.data(), indices_.get(), 0, QRhiCommandBuffer::IndexUInt32);
    commands.drawIndexed(indexCount_, instances);
}

} // namespace rigkiln::gpu
