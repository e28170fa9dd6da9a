#include "render/mesh_streams.h"

namespace rigkiln::gpu {

std::vector<glm::vec3> ownColours(const Mesh& mesh) {
    return mesh.colours.empty() ? std::vector(mesh.positions.size(), glm::vec3(1)) : mesh.colours;
}

MeshStreams::MeshStreams(Device& device, UploadQueue& uploads, const Mesh& mesh, const VatLayout* layout)
    : vertexCount_(mesh.vertexCount()), previousAt_(layout == nullptr ? vertexCount_ : 0),
      indexCount_(static_cast<quint32>(mesh.indices.size())) {
    std::vector<glm::vec4> lookups;
    lookups.reserve(vertexCount_);
    for (int i = 0; i < vertexCount_; ++i) {
        lookups.emplace_back(mesh.uvs.empty() ? glm::vec2(0) : mesh.uvs[i],
                             layout != nullptr ? layout->texelAt(mesh.secondUvs[i]) : glm::ivec2(0));
    }
    const auto usage = QRhiBuffer::VertexBuffer | QRhiBuffer::StorageBuffer;
    const std::size_t bytes = vertexCount_ * sizeof(glm::vec3);
    streams_ = {device.buffer(usage, bytes + previousAt_ * sizeof(glm::vec3)), device.buffer(usage, bytes),
                device.buffer(usage, bytes)};
    lookups_ = device.buffer(usage, lookups.size() * sizeof(glm::vec4));
    indices_ = device.buffer(QRhiBuffer::IndexBuffer, mesh.indices.size() * sizeof(std::uint32_t));
    if (layout != nullptr) {
        uploads.add(*stream(Stream::Positions), mesh.positions);
        uploads.add(*stream(Stream::Normals), mesh.normals);
    }
    uploads.adopt(*stream(Stream::Colours), ownColours(mesh));
    uploads.adopt(*lookups_, std::move(lookups));
    uploads.add(*indices_, mesh.indices);
}

Result<> MeshStreams::rewrite(Device& device, Stream which, std::span<const glm::vec3> values) const {
    if (std::ssize(values) != vertexCount_) {
        constexpr Names<Stream, 4> names{{"positions", "normals", "colours", "previous positions"}};
        return fail("{} {} were given for a mesh of {} vertices", values.size(), names[which], vertexCount_);
    }
    device.upload(*stream(which), values, which == Stream::PreviousPositions ? previousAt_ : 0);
    return {};
}

QRhiVertexInputLayout MeshStreams::inputLayout() {
    using Attribute = QRhiVertexInputAttribute;
    QRhiVertexInputLayout layout;
    layout.setBindings(
        {{sizeof(glm::vec3)}, {sizeof(glm::vec3)}, {sizeof(glm::vec3)}, {sizeof(glm::vec4)}, {sizeof(glm::vec3)}});
    layout.setAttributes({{0, 0, Attribute::Float3, 0},
                          {1, 1, Attribute::Float3, 0},
                          {2, 2, Attribute::Float3, 0},
                          {3, 3, Attribute::Float4, 0},
                          {4, 4, Attribute::Float3, 0}});
    return layout;
}

void MeshStreams::draw(QRhiCommandBuffer& commands, int instances) const {
    const std::array<QRhiCommandBuffer::VertexInput, 5> inputs{
        {{stream(Stream::Positions), 0},
         {stream(Stream::Normals), 0},
         {stream(Stream::Colours), 0},
         {lookups(), 0},
         {stream(Stream::PreviousPositions), static_cast<quint32>(previousAt_ * sizeof(glm::vec3))}}};
    commands.setVertexInput(0, inputs.size(), inputs.data(), indices_.get(), 0, QRhiCommandBuffer::IndexUInt32);
    commands.drawIndexed(indexCount_, instances);
}

} // namespace rigkiln::gpu
