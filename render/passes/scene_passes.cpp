#include "render/passes/scene_passes.h"

#include "core/base/maths.h"

namespace rigkiln::gpu {
namespace {

std::array<Buffer, 1 + Lighting::maxCascades> uniformsForEachView(Device& device) {
    std::array<Buffer, 1 + Lighting::maxCascades> buffers;
    std::ranges::generate(buffers, [&] { return device.uniformBuffer(sizeof(FrameUniforms)); });
    return buffers;
}

} // namespace

ScenePasses::ScenePasses(Device& device, const Frame& frame, const Model& model, const DeviceCrowd* crowd)
    : motion_(frame.showsMotion), uniforms_(uniformsForEachView(device)), sky_(device),
      shadows_(makeShadows(device, model, crowd)), camera_(subject(model, crowd, ViewKind::Camera, lights(device))),
      framebuffer_(device, {.colours = {QRhiTexture::RGBA8}}, {1, 1}),
      skin_(frame.scattersOnScreen() ? std::make_unique<SkinPass>(device, camera_, glm::ivec2(1)) : nullptr),
      surfaces_(device, camera_, surfaceSetup()),
      small_(camera_.usesCompute()
                 ? std::make_unique<ComputeRasteriser>(
                       device, camera_,
                       motion_ ? ComputeRasteriser::Output::Motion : ComputeRasteriser::Output::Surface, framebuffer_)
                 : nullptr),
      translucent_(frame.blends() ? std::make_unique<TranslucentPass>(device, camera_, solidDepths()) : nullptr),
      occlusion_(device, "occlusion", {uniformsOf(ViewKind::Camera), fetches(device, 3, solidDepths())}),
      composite_(device, "composite", compositeBindings(device)) {}

Binding ScenePasses::uniformsOf(ViewKind viewKind) const {
    return Binding::uniformBuffer(0, graphicsStages | Binding::ComputeStage,
                                  uniforms_[static_cast<int>(viewKind)].get());
}

Subject ScenePasses::subject(const Model& model, const DeviceCrowd* crowd, ViewKind viewKind,
                             const std::vector<Binding>& lights) const {
    const std::vector bindings = joined({uniformsOf(viewKind)}, lights);
    return {model, crowd, viewKind,
            crowd != nullptr ? joined(bindings, crowd->bindings(Binding::VertexStage | Binding::ComputeStage))
                             : bindings};
}

std::deque<ShadowPass> ScenePasses::makeShadows(Device& device, const Model& model, const DeviceCrowd* crowd) const {
    std::deque<ShadowPass> passes;
    for (int cascade = 0; cascade < Lighting::maxCascades; ++cascade) {
        passes.emplace_back(device, subject(model, crowd, viewOfCascade(cascade)));
    }
    return passes;
}

std::vector<Binding> ScenePasses::lights(Device& device) const {
    return {fetches(device, 6, shadows_[0].depths()), fetches(device, 22, shadows_[1].depths()),
            fetches(device, 23, shadows_[2].depths()), sky_.binding()};
}

MeshPass::Setup ScenePasses::surfaceSetup() const {
    if (skin_) {
        return {&framebuffer_.target(), "surface_scattered", MeshPass::Kind::Plain, skin_->result()};
    }
    return {&framebuffer_.target(), motion_ ? "motion" : "surface",
            motion_ ? MeshPass::Kind::WithMotion : MeshPass::Kind::Plain};
}

std::vector<Binding> ScenePasses::compositeBindings(Device& device) const {
    QRhiTexture* solids = small_ ? small_->results() : framebuffer_.colour();
    return joined({uniformsOf(ViewKind::Camera), fetches(device, 2, solids), fetches(device, 3, solidDepths()),
                   fetches(device, 4, translucent_ ? translucent_->result() : solids),
                   fetches(device, 5, occlusion_.result())},
                  lights(device));
}

void ScenePasses::begin(Device& device, const Frame& frame) {
    cascadeCount_ = static_cast<int>(frame.lighting.cascades.size());
    for (int view = 0; view <= cascadeCount_; ++view) {
        device.setUniforms(*uniforms_[view],
                           frameUniforms(frame, static_cast<ViewKind>(view), device.clipCorrection()));
    }
    sky_.update(device, frame.lighting.sky);
    for (ShadowPass& pass : shadows_ | std::views::take(cascadeCount_)) {
        pass.update(device, frame);
    }
}

void ScenePasses::recordShadows(QRhiCommandBuffer& commands) const {
    for (const ShadowPass& pass : shadows_ | std::views::take(cascadeCount_)) {
        pass.record(commands);
    }
}

void ScenePasses::recordSolids(QRhiCommandBuffer& commands) const {
    if (skin_) {
        skin_->record(commands);
    }
    framebuffer_.record(commands, [&] { surfaces_.record(commands); });
}

void ScenePasses::update(Device& device, const Frame& frame, glm::ivec2 size) {
    begin(device, frame);
    framebuffer_.resize(device, frame.size);
    surfaces_.update(device, frame);
    if (skin_) {
        skin_->update(device, frame);
    }
    if (small_) {
        const Recording drawLarge = [this](QRhiCommandBuffer& commands) { recordSolids(commands); };
        batches_ = small_->begin(
            device, frame, [this](QRhiCommandBuffer& commands) { recordShadows(commands); },
            surfaces_.isEmpty() ? Recording() : drawLarge);
    }
    if (translucent_) {
        translucent_->update(device, frame);
    }
    occludes_ = frame.look.occlusion > 0;
    occlusion_.resize(device, divideUp(size, glm::ivec2(2)));
    composite_.resize(device, size);
}

void ScenePasses::record(QRhiCommandBuffer& commands) const {
    if (small_) {
        small_->finish(commands);
    } else {
        recordShadows(commands);
        recordSolids(commands);
    }
    if (translucent_) {
        translucent_->record(commands);
    }
    if (occludes_) {
        occlusion_.record(commands);
    }
    composite_.record(commands);
}

void ScenePasses::capture(Device& device, const Frame& frame, Capture& into) {
    begin(device, frame);
    device.run([this](QRhiCommandBuffer& commands) { recordShadows(commands); });
    (capture_ ? *capture_ : capture_.emplace(device, camera_, frame.size)).run(device, frame, into);
}

} // namespace rigkiln::gpu
