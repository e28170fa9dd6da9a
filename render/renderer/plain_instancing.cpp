#include "render/renderer/plain_instancing.h"

#include "core/base/maths.h"
#include "render/device/read_back.h"

#include <QFloat16>

namespace rigkiln::gpu {
namespace {

constexpr int rowLength = 4096; ///< Mirrors shaders/plain_instancing.vert.
constexpr int frameRows = 33;

/// One stream of all frames as half floats. A mesh with more vertices than a row goes on in further bands of rows.
QByteArray texelsOf(const CrowdCharacter& character, glm::ivec2 size, glm::vec3 PosedVertex::* stream) {
    std::vector<glm::vec4> texels(static_cast<std::size_t>(size.x) * size.y);
    for (int frame = 0; frame < frameRows; ++frame) {
        const FrameBlend blend = character.clip(0).framesAt(static_cast<float>(frame) / (frameRows - 1));
        int vertex = 0;
        for (const Mesh& mesh : character.vat->mesh->meshes) {
            for (int i = 0; i < mesh.vertexCount(); ++i, ++vertex) {
                texels[(vertex / rowLength * frameRows + frame) * rowLength + vertex % rowLength] = {
                    character.vat->play(mesh, i, blend).*stream, 1};
            }
        }
    }
    QByteArray halves(std::ssize(texels) * 4 * qsizetype{sizeof(qfloat16)}, Qt::Uninitialized);
    qFloatToFloat16(reinterpret_cast<qfloat16*>(halves.data()), &texels[0].x, 4 * std::ssize(texels));
    return halves;
}

} // namespace

PlainInstancing::PlainInstancing(Device& device, const Frame& frame)
    : uniforms_{device.clipCorrection() * frame.view.toClip, 0, frameRows},
      duration_(frame.crowd().crowdAssets->characters[0]->clip(0).duration), instanceCount_(frame.crowd().crowd.count),
      framebuffer_(device, {.colours = {QRhiTexture::RGBA8}}, frame.size),
      block_(device.uniformBuffer(sizeof(Uniforms))) {
    const CrowdCharacter& character = *frame.crowd().crowdAssets->characters[0];
    std::vector<std::uint32_t> indices;
    int vertices = 0;
    for (const Mesh& mesh : character.vat->mesh->meshes) {
        std::ranges::transform(mesh.indices, std::back_inserter(indices),
                               [&](std::uint32_t own) { return own + vertices; });
        vertices += mesh.vertexCount();
    }
    indexCount_ = static_cast<quint32>(indices.size());
    indices_ = device.filled<std::uint32_t>(QRhiBuffer::IndexBuffer, indices);
    std::vector<glm::vec4> instances;
    for (int i = 0; i < frame.crowd().crowd.count; ++i) {
        const Instance instance = frame.crowd().crowd.instance(i);
        instances.emplace_back(instance.position, instance.clips[0].phase);
    }
    instances_ = device.filled<glm::vec4>(QRhiBuffer::VertexBuffer, instances);

    const glm::ivec2 size(rowLength, divideUp(vertices, rowLength) * frameRows);
    std::vector bindings{Binding::uniformBuffer(0, Binding::VertexStage, block_.get())};
    for (const auto [texture, stream] :
         std::views::zip(textures_, std::array{&PosedVertex::position, &PosedVertex::normal})) {
        texture = device.image(QRhiTexture::RGBA16F, size);
        device.uploadLayer(*texture, 0, texelsOf(character, size, stream));
        bindings.push_back(
            Binding::sampledTexture(static_cast<int>(bindings.size()), Binding::VertexStage, texture.get(),
                                    device.sampler(QRhiSampler::Linear, QRhiSampler::Linear, QRhiSampler::None)));
    }
    bindings_ = device.bindings(bindings);
    QRhiGraphicsPipeline* pipeline =
        device.newPipeline("plain_instancing.vert", "plain_instancing.frag", bindings_.get(), framebuffer_.target());
    QRhiVertexInputLayout layout;
    layout.setBindings({{sizeof(glm::vec4), QRhiVertexInputBinding::PerInstance}});
    layout.setAttributes({{0, 0, QRhiVertexInputAttribute::Float4, 0}});
    pipeline->setVertexInputLayout(layout);
    const bool hasBacks = std::ranges::any_of(character.vat->mesh->materials, &Material::doubleSided);
    pipeline->setCullMode(hasBacks ? QRhiGraphicsPipeline::None : QRhiGraphicsPipeline::Back);
    pipeline->setDepthTest(true);
    pipeline->setDepthWrite(true);
    pipeline_ = device.create(pipeline, "the pipeline for plain instancing");
}

QImage PlainInstancing::draw(Device& device, double seconds, QSize corner) {
    uniforms_.laps = duration_ > 0 ? static_cast<float>(seconds / duration_) : 0;
    device.setUniforms(*block_, uniforms_);
    QRhiReadbackDescription wanted(framebuffer_.colour());
    wanted.setRect({{0, 0}, corner});
    QImage picture(corner, QImage::Format_RGBA8888);
    const QByteArray pixels = readTexels(device, wanted, picture.sizeInBytes(), [&](QRhiCommandBuffer& commands) {
        framebuffer_.record(commands, [&] {
            commands.setGraphicsPipeline(pipeline_.get());
            useWholeTarget(commands, framebuffer_.target());
            commands.setShaderResources();
            const QRhiCommandBuffer::VertexInput input(instances_.get(), 0);
            commands.setVertexInput(0, 1, &input, indices_.get(), 0, QRhiCommandBuffer::IndexUInt32);
            commands.drawIndexed(indexCount_, instanceCount_);
        });
    });
    std::ranges::copy(pixels, picture.bits());
    return picture;
}

} // namespace rigkiln::gpu
