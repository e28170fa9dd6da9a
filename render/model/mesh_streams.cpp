#include "render/model/mesh_streams.h"

namespace rigkiln::gpu {

struct VertexLookups {
    glm::vec4 uvs;
    float texel;
    float alpha;
    float curvature;
};
std::vector<glm::vec3> ownColours(const Mesh& mesh) {
    return mesh.colours.empty() ? std::vector(mesh.positions.size(), glm::vec3(1)) : mesh.colours;
}

MeshStreams::MeshStreams(Device& device, UploadQueue& uploads, const Mesh& mesh, std::span<const std::uint32_t> texels,
                         std::span<const float> curvatures)
    : vertexCount_(mesh.vertexCount()), previousAt_(texels.empty() ? vertexCount_ : 0),
      indexCount_(static_cast<quint32>(mesh.indices.size())) {
    std::vector<VertexLookups> lookups;
    lookups.reserve(vertexCount_);
    for (int i = 0; i < vertexCount_; ++i) {
        lookups.push_back({mesh.uvPairAt(i), texels.empty() ? 0 : static_cast<float>(texels[i]),
                           mesh.alphas.empty() ? 1 : mesh.alphas[i], curvatures.empty() ? 0 : curvatures[i]});
    }
    const auto usage = QRhiBuffer::VertexBuffer | QRhiBuffer::StorageBuffer;
    const std::size_t bytes = vertexCount_ * sizeof(glm::vec3);
    streams_ = {device.buffer(usage, bytes + previousAt_ * sizeof(glm::vec3)), device.buffer(usage, bytes),
                device.buffer(usage, bytes)};
    lookups_ = device.buffer(usage, lookups.size() * sizeof(VertexLookups));
    if (texels.empty()) {
        indices_ = device.buffer(QRhiBuffer::IndexBuffer, mesh.indices.size() * sizeof(std::uint32_t));
        uploads.add(*indices_, mesh.indices);
    } else {
        uploads.add(*stream(Stream::Positions), mesh.positions);
        uploads.add(*stream(Stream::Normals), mesh.normals);
    }
    uploads.adopt(*stream(Stream::Colours), ownColours(mesh));
    uploads.adopt(*lookups_, std::move(lookups));
}

Result<> MeshStreams::rewrite(Device& device, Stream which, std::span<const glm::vec3> values) const {
    if (std::ssize(values) != vertexCount_) {
        constexpr Names<Stream, 4> names{{"positions", "normals", "colours", "previous positions"}};
        return fail("{} {} were given for a mesh of {} vertices", values.size(), names[which], vertexCount_);
    }
    device.upload(*stream(which), values, which == Stream::PreviousPositions ? previousAt_ : 0);
    return {};
}

QRhiVertexInputLayout MeshStreams::inputLayout(bool crowd, bool motion) {
    using Attribute = QRhiVertexInputAttribute;
    using Input = QRhiVertexInputBinding;
    const std::array attributes{Attribute(0, 0, Attribute::Float3, 0),
                                Attribute(1, 1, Attribute::Float3, 0),
                                Attribute(2, 2, Attribute::Float3, 0),
                                Attribute(3, 3, Attribute::Float4, 0),
                                Attribute(3, 4, Attribute::Float3, offsetof(VertexLookups, texel)),
                                Attribute(4, 5, crowd ? Attribute::UInt : Attribute::Float3, 0)};
    const std::array<Input, 5> bindings{
        {{sizeof(glm::vec3)},
         {sizeof(glm::vec3)},
         {sizeof(glm::vec3)},
         {sizeof(VertexLookups)},
         crowd ? Input(sizeof(std::uint32_t), Input::PerInstance) : Input(sizeof(glm::vec3))}};
    const int count = crowd || motion ? 5 : 4;
    QRhiVertexInputLayout layout;
    layout.setBindings(bindings.begin(), bindings.begin() + count);
    layout.setAttributes(attributes.begin(), attributes.begin() + count + 1);
    return layout;
}

void MeshStreams::bind(QRhiCommandBuffer& commands, QRhiCommandBuffer::VertexInput last, QRhiBuffer* indices) const {
    const std::array<QRhiCommandBuffer::VertexInput, 5> inputs{{{stream(Stream::Positions), 0},
                                                                {stream(Stream::Normals), 0},
                                                                {stream(Stream::Colours), 0},
                                                                {lookups(), 0},
                                                                last}};
    commands.setVertexInput(0, last.first != nullptr ? 5 : 4, inputs.data(), indices, 0,
                            QRhiCommandBuffer::IndexUInt32);
}

void MeshStreams::draw(QRhiCommandBuffer& commands, bool motion) const {
    bind(commands,
         {motion ? stream(Stream::PreviousPositions) : nullptr, static_cast<quint32>(previousAt_ * sizeof(glm::vec3))},
         indices_.get());
    commands.drawIndexed(indexCount_);
}

std::vector<std::uint32_t> texelsOf(const CrowdAssets& crowdAssets, int mesh) {
    const int character = crowdAssets.characterOf(mesh);
    const VatDescriptor& descriptor = crowdAssets.characters[character]->vat->descriptor;
    const Mesh& own = crowdAssets.rig->meshes[mesh];
    std::vector<std::uint32_t> texels(own.positions.size(), noTexel);
    if (!descriptor.traits().isPacked) {
        std::ranges::transform(own.lookups, texels.begin(),
                               [&](glm::vec2 uv) { return descriptor.lookups.indexAt(uv); });
        return texels;
    }
    // Vertices share records, and a skinned instance needs each one's own number. ClipAtlas leads from that to the
    // record.
    std::uint32_t first = 0;
    for (int earlier = crowdAssets.firstMeshes[character]; earlier < mesh; ++earlier) {
        first += static_cast<std::uint32_t>(crowdAssets.rig->meshes[earlier].lookups.size());
    }
    std::ranges::iota(std::span(texels).first(own.lookups.size()), first);
    return texels;
}

} // namespace rigkiln::gpu
