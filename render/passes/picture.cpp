#include "render/passes/picture.h"

#include "render/uniforms.h"

namespace rigkiln::gpu {
namespace {

using Output = ComputeRasteriser::Output;

std::unique_ptr<QRhiSampler> comparingSampler(Device& device) {
    QRhiSampler* sampler = device.rhi().newSampler(QRhiSampler::Linear, QRhiSampler::Linear, QRhiSampler::None,
                                                   QRhiSampler::ClampToEdge, QRhiSampler::ClampToEdge);
    sampler->setTextureCompareOp(QRhiSampler::LessOrEqual);
    return device.create(sampler, "the shadow sampler");
}

int supportedSamples(const Device& device, int wanted) {
    const QRhi& rhi = device.rhi();
    return rhi.isFeatureSupported(QRhi::MultisampleTexture) && rhi.supportedSampleCounts().contains(wanted) ? wanted
                                                                                                            : 1;
}

} // namespace

Picture::Picture(Device& device, const Frame& frame, const Model& model, const DeviceCrowd* crowd)
    : model_(model), crowd_(crowd), samples_(frame.samples), motion_(frame.showsMotion),
      uniforms_{device.uniformBuffer(sizeof(FrameUniforms)), device.uniformBuffer(sizeof(FrameUniforms))},
      shadowSampler_(comparingSampler(device)), shadowMap_(device, {}, glm::ivec2(Lighting::shadowSize)),
      canvas_(device, {.colours = {QRhiTexture::RGBA8}, .samples = supportedSamples(device, frame.samples)},
              frame.size),
      shadows_(device, subject(Eye::Sun), {&shadowMap_.target(), "shadow", Output::Shadow}),
      skin_(frame.scattersOnScreen() ? std::make_unique<SkinPass>(device, subject(Eye::Camera), frame.size) : nullptr),
      surfaces_(device, subject(Eye::Camera), surfaceSetup()),
      ground_(device, "ground.frag", subject(Eye::Camera).bindings, canvas_.target()) {}

Subject Picture::subject(Eye eye) const {
    constexpr auto compute = Binding::ComputeStage;
    std::vector bindings{Binding::uniformBuffer(0, graphicsStages | compute, uniforms_[static_cast<int>(eye)].get())};
    if (eye == Eye::Camera) {
        bindings.push_back(
            Binding::sampledTexture(6, Binding::FragmentStage | compute, shadowMap_.depth(), shadowSampler_.get()));
    }
    return {model_, crowd_,
            crowd_ != nullptr ? joined(bindings, crowd_->bindings(Binding::VertexStage | compute)) : bindings};
}

MeshPass::Setup Picture::surfaceSetup() const {
    if (skin_) {
        return {&canvas_.target(), "surface_scattered", Output::Surface, skin_->result()};
    }
    return {&canvas_.target(), motion_ ? "motion" : "surface", motion_ ? Output::Motion : Output::Surface};
}

void Picture::begin(Device& device, const Frame& frame) {
    for (const Eye eye : {Eye::Camera, Eye::Sun}) {
        device.setUniforms(*uniforms_[static_cast<int>(eye)], frameUniforms(frame, eye, device.clipCorrection()));
    }
    shadows_.update(device, frame);
}

void Picture::recordShadows(QRhiCommandBuffer& commands) const {
    shadowMap_.record(commands, [&] { shadows_.record(commands); });
}

void Picture::update(Device& device, const Frame& frame, glm::ivec2 size) {
    canvas_.resize(device, frame.size);
    begin(device, frame);
    if (crowd_ != nullptr) {
        device.run([this](QRhiCommandBuffer& commands) { recordShadows(commands); });
    }
    surfaces_.update(device, frame);
    if (skin_) {
        skin_->update(device, frame);
    }
    halves_ = size != frame.size;
    if (halves_ && !halved_) {
        halved_.emplace(device, Canvas::Format{.colours = {QRhiTexture::RGBA8}, .depth = false}, size);
        QRhiSampler* nearest = device.sampler(QRhiSampler::Nearest, QRhiSampler::Nearest, QRhiSampler::None);
        halve_.emplace(device, "halve.frag",
                       std::array{Binding::sampledTexture(0, Binding::FragmentStage, canvas_.colour(), nearest)},
                       halved_->target());
    } else if (halves_) {
        halved_->resize(device, size);
    }
}

void Picture::record(QRhiCommandBuffer& commands) const {
    if (crowd_ == nullptr) {
        recordShadows(commands);
    }
    if (skin_) {
        skin_->record(commands);
    }
    canvas_.record(commands, [&] {
        surfaces_.record(commands);
        ground_.record(commands);
    });
    if (halves_) {
        halved_->record(commands, [&] { halve_->record(commands); });
    }
}

void Picture::capture(Device& device, const Frame& frame, Capture& into) {
    begin(device, frame);
    device.run([this](QRhiCommandBuffer& commands) { recordShadows(commands); });
    (capture_ ? *capture_ : capture_.emplace(device, subject(Eye::Camera), frame.size)).run(device, frame, into);
}

} // namespace rigkiln::gpu
