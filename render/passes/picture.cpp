#include "render/passes/picture.h"

#include "render/uniforms.h"

namespace rigkiln::gpu {
namespace {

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

Picture::Picture(Device& device, const Frame& frame, const Model& model, const VatTextures& vat)
    : model_(model), vat_(vat), samples_(frame.samples), motion_(frame.showsMotion),
      sunUniforms_(device.uniformBuffer(sizeof(FrameUniforms))),
      cameraUniforms_(device.uniformBuffer(sizeof(FrameUniforms))), shadowSampler_(comparingSampler(device)),
      shadowMap_(device, {}, glm::ivec2(Lighting::shadowSize)),
      canvas_(device, {.colours = {QRhiTexture::RGBA8}, .samples = supportedSamples(device, frame.samples)},
              frame.size),
      shadows_(device, model, {&shadowMap_.target(), "shadow", false, shared(sunUniforms_.get(), false)}),
      skin_(frame.scattersOnScreen()
                ? std::make_unique<SkinPass>(device, model, shared(cameraUniforms_.get(), true), frame.size)
                : nullptr),
      surfaces_(device, model, surfaceSetup()),
      ground_(device, "ground.frag", shared(cameraUniforms_.get(), true), canvas_.target()) {}

std::vector<Binding> Picture::shared(QRhiBuffer* uniforms, bool shadowed) const {
    const auto [positions, normals] = vat_.bindings(Binding::VertexStage);
    std::vector bindings{Binding::uniformBuffer(0, graphicsStages, uniforms), positions, normals};
    if (shadowed) {
        bindings.push_back(
            Binding::sampledTexture(6, Binding::FragmentStage, shadowMap_.depth(), shadowSampler_.get()));
    }
    return bindings;
}

MeshPass::Setup Picture::surfaceSetup() const {
    MeshPass::Setup setup{&canvas_.target(), motion_ ? "motion" : "surface", true, shared(cameraUniforms_.get(), true),
                          motion_};
    if (skin_) {
        setup.shader = "surface_scattered";
        std::ranges::copy(skin_->result(), std::back_inserter(setup.bindings));
    }
    return setup;
}

void Picture::update(Device& device, const Frame& frame) {
    canvas_.resize(device, frame.size);
    const glm::mat4 correction = device.clipCorrection();
    device.setUniforms(*sunUniforms_,
                       frameUniforms(frame, correction * frame.lighting.toShadow, vat_.framesPerLayer()));
    device.setUniforms(*cameraUniforms_, frameUniforms(frame, correction * frame.view.toClip, vat_.framesPerLayer()));
    shadows_.update(device, frame);
    surfaces_.update(device, frame);
    if (skin_) {
        skin_->update(device, frame);
    }
}

void Picture::record(QRhiCommandBuffer& commands) const {
    shadowMap_.record(commands, [&] { shadows_.record(commands); });
    if (skin_) {
        skin_->record(commands);
    }
    canvas_.record(commands, [&] {
        surfaces_.record(commands);
        ground_.record(commands);
    });
}

void Picture::capture(Device& device, const Frame& frame, Capture& into) {
    if (!capture_) {
        capture_.emplace(device, model_, shared(cameraUniforms_.get(), true), frame.size);
    }
    capture_->run(device, frame, into);
}

} // namespace rigkiln::gpu
