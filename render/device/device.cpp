#include "render/device/device.h"

#include "core/base/reject.h"
#include "core/base/stopwatch.h"
#include "core/base/text.h"

#include <QResource>

#include <set>

namespace rigkiln::gpu {
namespace {

QShader loadShader(const std::string& name) {
    return QShader::fromSerialized(QResource(QString::fromStdString(":/shaders/" + name + ".qsb")).uncompressedData());
}

std::string nameOf(std::size_t bytes) {
    return "a buffer of " + byteSize(static_cast<std::int64_t>(bytes));
}

std::string nameOf(glm::ivec2 size) {
    return formatted("a texture of {} x {}", size.x, size.y);
}

QRhiSampler::AddressMode addressMode(Wrap wrap) {
    constexpr std::array modes{QRhiSampler::Repeat, QRhiSampler::ClampToEdge, QRhiSampler::Mirror};
    return modes[static_cast<int>(wrap)];
}

} // namespace

Device::Device(std::shared_ptr<QRhi> rhi, DeviceOptions options)
    : rhi_(std::move(rhi)), options_(options), compute_(options.compute && rhi_->isFeatureSupported(QRhi::Compute)),
      floatTargets_(options.floatTargets && rhi_->isTextureFormatSupported(QRhiTexture::RGBA16F) &&
                    rhi_->isTextureFormatSupported(QRhiTexture::R32F) &&
                    rhi_->isTextureFormatSupported(QRhiTexture::RGBA32F)) {}

Device::~Device() {
    dropUpdates();
}

glm::mat4 Device::clipCorrection() const {
    glm::mat4 correction(1);
    correction[1][1] = rhi_->isYUpInNDC() == rhi_->isYUpInFramebuffer() ? -1 : 1;
    if (!rhi_->isClipDepthZeroToOne()) {
        correction[2][2] = 2;
        correction[3][2] = -1;
    }
    return correction;
}

void Device::count(bool succeeded, std::string_view what) {
    if (!succeeded) {
        reject("the device could not make {}", what);
    }
    ++tally_.created;
}

void Device::checkSize(QRhiBuffer::UsageFlags usage, std::size_t bytes) {
    if (bytes >
        (usage.testFlag(QRhiBuffer::StorageBuffer) && compute_ ? largestStorage() : std::numeric_limits<int>::max())) {
        count(false, nameOf(bytes));
    }
}

std::string findVertexInputFault(const QRhiVertexInputLayout& layout, const QShader& vertexShader) {
    std::set<int> unread;
    for (const QShaderDescription::InOutVariable& input : vertexShader.description().inputVariables()) {
        unread.insert(input.location);
    }
    std::vector<bool> used(layout.bindingCount());
    for (const QRhiVertexInputAttribute& attribute : std::span(layout.cbeginAttributes(), layout.cendAttributes())) {
        if (unread.erase(attribute.location()) == 0 || attribute.binding() >= std::ssize(used)) {
            return formatted("attribute {} has no binding, or the shader lacks it", attribute.location());
        }
        used[attribute.binding()] = true;
    }
    if (const auto unused = std::ranges::find(used, false); unused != used.end()) {
        return formatted("no attribute uses vertex binding {}", unused - used.begin());
    }
    return unread.empty() ? "" : formatted("no attribute feeds the shader's input {}", *unread.begin());
}

void Device::checkVertexInputs(const QRhiGraphicsPipeline& pipeline, std::string_view what) {
    if (const std::string fault =
            findVertexInputFault(pipeline.vertexInputLayout(), pipeline.shaderStageAt(0)->shader());
        !fault.empty()) {
        reject("{} would fail on Metal: {}", what, fault);
    }
}

void Device::checkSize(glm::ivec2 size) {
    if (std::max(size.x, size.y) > rhi_->resourceLimit(QRhi::TextureSizeMax)) {
        count(false, nameOf(size));
    }
}

Buffer Device::buffer(QRhiBuffer::UsageFlags usage, std::size_t bytes) {
    checkSize(usage, bytes);
    usage.setFlag(QRhiBuffer::StorageBuffer, compute_ && usage.testFlag(QRhiBuffer::StorageBuffer));
    return create(rhi_->newBuffer(QRhiBuffer::Static, usage, static_cast<quint32>(std::max<std::size_t>(bytes, 16))),
                  nameOf(bytes));
}

Buffer Device::uniformBuffer(std::size_t bytes) {
    return create(rhi_->newBuffer(QRhiBuffer::Dynamic, QRhiBuffer::UniformBuffer, static_cast<quint32>(bytes)),
                  "a uniform buffer");
}

Image Device::image(QRhiTexture::Format format, glm::ivec2 size, QRhiTexture::Flags flags, int samples) {
    checkSize(size);
    return create(rhi_->newTexture(format, {size.x, size.y}, samples, flags), nameOf(size));
}

Image Device::images(QRhiTexture::Format format, glm::ivec2 size, int layers, QRhiTexture::Flags flags) {
    checkSize(size);
    return create(rhi_->newTextureArray(format, layers, {size.x, size.y}, 1, flags), nameOf(size));
}

void Device::makeRoom(QRhiBuffer& buffer, std::size_t bytes) {
    if (bytes > buffer.size()) {
        checkSize(buffer.usage(), bytes);
        buffer.setSize(static_cast<quint32>(bytes));
        recreate(buffer, nameOf(bytes));
    }
}

void Device::resize(QRhiTexture& texture, glm::ivec2 size, int layers) {
    if (texture.pixelSize() != QSize(size.x, size.y) || texture.arraySize() != layers) {
        checkSize(size);
        texture.setPixelSize({size.x, size.y});
        texture.setArraySize(layers);
        recreate(texture, nameOf(size));
    }
}

void Device::uploadLayer(QRhiTexture& texture, int layer, const QByteArray& texels) {
    updates().uploadTexture(&texture,
                            QRhiTextureUploadEntry(layer, 0, QRhiTextureSubresourceUploadDescription(texels)));
}

Bindings Device::bindings(std::span<const Binding> list) {
    QRhiShaderResourceBindings* made = rhi_->newShaderResourceBindings();
    made->setBindings(list.begin(), list.end());
    return create(made, "a binding set");
}

RenderTarget Device::renderTarget(const QRhiTextureRenderTargetDescription& description) {
    QRhiTextureRenderTarget* target = rhi_->newTextureRenderTarget(description);
    RenderTarget made;
    made.pass.reset(target->newCompatibleRenderPassDescriptor());
    target->setRenderPassDescriptor(made.pass.get());
    made.target = create(target, "a render target");
    return made;
}

QRhiSampler* Device::sampler(QRhiSampler::Filter magnify, QRhiSampler::Filter minify, QRhiSampler::Filter mipmap,
                             Wrap u, Wrap v) {
    std::unique_ptr<QRhiSampler>& kept = samplers_[{magnify, minify, mipmap, static_cast<int>(u), static_cast<int>(v)}];
    if (!kept) {
        kept = create(rhi_->newSampler(magnify, minify, mipmap, addressMode(u), addressMode(v)), "a sampler");
    }
    return kept.get();
}

QRhiGraphicsPipeline* Device::newPipeline(const std::string& vertexShader, const std::string& fragmentShader,
                                          QRhiShaderResourceBindings* layout, QRhiRenderPassDescriptor& pass) {
    const std::array<QRhiShaderStage, 2> stages{
        {{QRhiShaderStage::Vertex, loadShader(vertexShader)}, {QRhiShaderStage::Fragment, loadShader(fragmentShader)}}};
    QRhiGraphicsPipeline* pipeline = rhi_->newGraphicsPipeline();
    pipeline->setShaderStages(stages.begin(), stages.end());
    pipeline->setShaderResourceBindings(layout);
    pipeline->setRenderPassDescriptor(&pass);
    return pipeline;
}

QRhiGraphicsPipeline* Device::newPipeline(const std::string& vertexShader, const std::string& fragmentShader,
                                          QRhiShaderResourceBindings* layout, const RenderTarget& target) {
    const std::vector<QRhiGraphicsPipeline::TargetBlend> blends(target.target->description().colorAttachmentCount());
    QRhiGraphicsPipeline* pipeline = newPipeline(vertexShader, fragmentShader, layout, *target.pass);
    pipeline->setSampleCount(target.target->sampleCount());
    pipeline->setTargetBlends(blends.begin(), blends.end());
    // clipCorrection turns OpenGL's picture over, and its winding with it.
    pipeline->setFrontFace(rhi_->isYUpInFramebuffer() ? QRhiGraphicsPipeline::CW : QRhiGraphicsPipeline::CCW);
    return pipeline;
}

QRhiComputePipeline* Device::computePipeline(const std::string& shader, const QRhiShaderResourceBindings& bindings) {
    auto& [layout, kept] = kernels_[shader];
    if (!kept) {
        layout = this->bindings({bindings.cbeginBindings(),
                                 bindings.cendBindings()}); // The set is never bound, so it may outlive its buffers.
        QRhiComputePipeline* pipeline = rhi_->newComputePipeline();
        pipeline->setShaderStage({QRhiShaderStage::Compute, loadShader(shader)});
        pipeline->setShaderResourceBindings(layout.get());
        kept = create(pipeline, "the pipeline for " + shader);
    }
    return kept.get();
}

QRhiResourceUpdateBatch& Device::updates() {
    if (updates_ == nullptr) {
        updates_ = rhi_->nextResourceUpdateBatch();
    }
    return *updates_;
}

void Device::flush(QRhiCommandBuffer& commands) {
    if (updates_ != nullptr) {
        commands.resourceUpdate(std::exchange(updates_, nullptr));
    }
}

void Device::dropUpdates() {
    if (updates_ != nullptr) {
        std::exchange(updates_, nullptr)->release();
    }
}

void Device::run(const Recording& record) {
    const AutoreleasePool pool;
    QRhiCommandBuffer* commands = nullptr;
    // Work that reads nothing back may be waited for only when the next begins.
    const auto waiting = [this](auto call) {
        const Stopwatch clock;
        const QRhi::FrameOpResult result = call();
        tally_.waited += clock.seconds();
        return result;
    };
    QRhi::FrameOpResult outcome = waiting([&] { return rhi_->beginOffscreenFrame(&commands); });
    if (outcome == QRhi::FrameOpSuccess) {
        flush(*commands);
        record(*commands);
        flush(*commands);
        outcome = waiting([this] { return rhi_->endOffscreenFrame(); });
    }
    if (outcome != QRhi::FrameOpSuccess) {
        reject("{}", rhi_->isDeviceLost() ? "the device was lost" : "the device could not finish a frame");
    }
}

void Device::wait() {
    const auto finish = [this] {
        const Stopwatch clock;
        rhi_->finish();
        tally_.waited += clock.seconds();
    };
    if (rhi_->backend() == QRhi::OpenGLES2) {
        run([&](QRhiCommandBuffer&) { finish(); }); // OpenGL waits only within a frame.
    } else if (rhi_->backend() == QRhi::D3D11) {    // It waits only to read something back.
        const std::unique_ptr<QRhiBuffer> word(rhi_->newBuffer(QRhiBuffer::Static, QRhiBuffer::VertexBuffer, 16));
        if (word->create()) {
            std::ignore = read(*word, 4);
        }
    } else {
        finish();
    }
}

void Device::compute(const Recording& record) {
    run([&](QRhiCommandBuffer& commands) {
        commands.beginComputePass();
        record(commands);
        commands.endComputePass();
    });
}

QByteArray Device::read(QRhiBuffer& buffer, std::size_t bytes, const Recording& record) {
    QRhiReadbackResult result;
    run([&](QRhiCommandBuffer& commands) {
        if (record) {
            record(commands);
        }
        updates().readBackBuffer(&buffer, 0, static_cast<quint32>(bytes), &result);
    });
    if (std::cmp_not_equal(result.data.size(), bytes)) {
        reject("the device cannot read a buffer back");
    }
    return result.data;
}

void useWholeTarget(QRhiCommandBuffer& commands, const RenderTarget& target) {
    const QSizeF size = target.target->pixelSize();
    commands.setViewport({0, 0, static_cast<float>(size.width()), static_cast<float>(size.height())});
}

} // namespace rigkiln::gpu
