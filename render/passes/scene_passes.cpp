#include "render/passes/scene_passes.h"

#include "render/model/uniforms.h"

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

ScenePasses::ScenePasses(Device& device, const Frame& frame, const Model& model, const DeviceCrowd* crowd)
    : model_(model), crowd_(crowd), samples_(frame.samples), motion_(frame.showsMotion),
      uniforms_{device.uniformBuffer(sizeof(FrameUniforms)), device.uniformBuffer(sizeof(FrameUniforms))},
      shadowSampler_(comparingSampler(device)), shadowMap_(device, {}, glm::ivec2(Lighting::shadowSize)),
      framebuffer_(device, {.colours = {QRhiTexture::RGBA8}, .samples = supportedSamples(device, frame.samples)},
                   frame.size),
      shadows_(device, subject(ViewKind::Sun), {&shadowMap_.target(), "shadow", Output::Shadow}),
      skin_(frame.scattersOnScreen() ? std::make_unique<SkinPass>(device, subject(ViewKind::Camera), frame.size)
                                     : nullptr),
      surfaces_(device, subject(ViewKind::Camera), surfaceSetup()),
      ground_(device, "ground.frag", subject(ViewKind::Camera).bindings, framebuffer_.target()) {}

Subject ScenePasses::subject(ViewKind viewKind) const {
    constexpr auto compute = Binding::ComputeStage;
    std::vector bindings{
        Binding::uniformBuffer(0, graphicsStages | compute, uniforms_[static_cast<int>(viewKind)].get())};
    if (viewKind == ViewKind::Camera) {
        bindings.push_back(
            Binding::sampledTexture(6, Binding::FragmentStage | compute, shadowMap_.depth(), shadowSampler_.get()));
    }
    return {model_, crowd_,
            crowd_ != nullptr ? joined(bindings, crowd_->bindings(Binding::VertexStage | compute)) : bindings};
}

MeshPass::Setup ScenePasses::surfaceSetup() const {
    if (skin_) {
        return {&framebuffer_.target(), "surface_scattered", Output::Surface, skin_->result()};
    }
    return {&framebuffer_.target(), motion_ ? "motion" : "surface", motion_ ? Output::Motion : Output::Surface};
}

void ScenePasses::begin(Device& device, const Frame& frame) {
    for (const ViewKind viewKind : {ViewKind::Camera, ViewKind::Sun}) {
        device.setUniforms(*uniforms_[static_cast<int>(viewKind)],
                           frameUniforms(frame, viewKind, device.clipCorrection()));
    }
    shadows_.update(device, frame);
}

void ScenePasses::recordShadows(QRhiCommandBuffer& commands) const {
    shadowMap_.record(commands, [&] { shadows_.record(commands); });
}

void ScenePasses::update(Device& device, const Frame& frame, glm::ivec2 size) {
    framebuffer_.resize(device, frame.size);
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
        halved_.emplace(device, Framebuffer::Format{.colours = {QRhiTexture::RGBA8}, .depth = false}, size);
        QRhiSampler* nearest = device.sampler(QRhiSampler::Nearest, QRhiSampler::Nearest, QRhiSampler::None);
        halve_.emplace(device, "halve.frag",
                       std::array{Binding::sampledTexture(0, Binding::FragmentStage, framebuffer_.colour(), nearest)},
                       halved_->target());
    } else if (halves_) {
        halved_->resize(device, size);
    }
}

void ScenePasses::record(QRhiCommandBuffer& commands) const {
    if (crowd_ == nullptr) {
        recordShadows(commands);
    }
    if (skin_) {
        skin_->record(commands);
    }
    framebuffer_.record(commands, [&] {
        surfaces_.record(commands);
        ground_.record(commands);
    });
    if (halves_) {
        halved_->record(commands, [&] { halve_->record(commands); });
    }
}

void ScenePasses::capture(Device& device, const Frame& frame, Capture& into) {
    begin(device, frame);
    device.run([this](QRhiCommandBuffer& commands) { recordShadows(commands); });
    (capture_ ? *capture_ : capture_.emplace(device, subject(ViewKind::Camera), frame.size)).run(device, frame, into);
}

} // namespace rigkiln::gpu
