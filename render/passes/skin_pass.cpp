#include "render/passes/skin_pass.h"

namespace rigkiln::gpu {

SkinPass::SkinPass(Device& device, const Subject& subject, glm::ivec2 size)
    : blurs_(device.fault() != Fault::NoScatter),
      sampler_(device.sampler(QRhiSampler::Nearest, QRhiSampler::Nearest, QRhiSampler::None)),
      drawn_(device, {.colours = {QRhiTexture::RGBA16F, QRhiTexture::RGBA32F}}, size),
      across_(device, {.colours = {QRhiTexture::RGBA16F}, .depth = false}, size),
      down_(device, {.colours = {QRhiTexture::RGBA16F}, .depth = false}, size),
      meshes_(device, subject, {&drawn_.target(), "skin_light"}),
      blurAcross_(device, "skin_across.frag", reading(drawn_, {subject.bindings[0]}), across_.target()),
      blurDown_(device, "skin_down.frag", reading(across_, {subject.bindings[0]}), down_.target()) {}

std::vector<Binding> SkinPass::reading(const Framebuffer& light, std::vector<Binding> others) const {
    others.push_back(Binding::sampledTexture(9, Binding::FragmentStage, light.colour(), sampler_));
    others.push_back(Binding::sampledTexture(10, Binding::FragmentStage, drawn_.colour(1), sampler_));
    return others;
}

void SkinPass::update(Device& device, const Frame& frame) {
    for (Framebuffer* framebuffer : {&drawn_, &across_, &down_}) {
        framebuffer->resize(device, frame.size);
    }
    meshes_.update(device, frame);
}

void SkinPass::record(QRhiCommandBuffer& commands) const {
    drawn_.record(commands, [&] { meshes_.record(commands); });
    across_.record(commands, [&] { blurAcross_.record(commands); });
    down_.record(commands, [&] { blurDown_.record(commands); });
}

} // namespace rigkiln::gpu
