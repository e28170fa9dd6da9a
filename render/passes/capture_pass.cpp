#include "render/passes/capture_pass.h"

#include "core/base/reject.h"
#include "render/device/read_back.h"

namespace rigkiln::gpu {

namespace {

constexpr std::size_t targetCount = 4;

} // namespace

CapturePass::CapturePass(Device& device, const Subject& subject, glm::ivec2 size)
    : framebuffer_(device, {.colours = std::vector(targetCount, QRhiTexture::RGBA32F)}, size),
      meshes_(device, subject, {&framebuffer_.target(), "capture", MeshPass::Kind::WithMotion}),
      ground_(device, "ground_capture.frag", subject.bindings, framebuffer_.target()) {
    if (subject.usesCompute()) {
        small_.emplace(device, subject, ComputeRasteriser::Output::Capture, framebuffer_);
        merge_.emplace(device, "merge_capture.frag",
                       std::array{fetches(device, 0, small_->depths()), fetches(device, 1, small_->results())},
                       framebuffer_.target(), ScreenPass::Depth::Own);
    }
}

void CapturePass::run(Device& device, const Frame& frame, Capture& capture) {
    framebuffer_.resize(device, frame.size);
    meshes_.update(device, frame);
    if (small_) {
        small_->begin(device, frame, {}, {});
        device.run([this](QRhiCommandBuffer& commands) { small_->finish(commands); });
    }
    device.run([&](QRhiCommandBuffer& commands) {
        framebuffer_.record(commands, [&] {
            meshes_.record(commands);
            if (merge_) {
                merge_->record(commands);
            }
            ground_.record(commands);
        });
    });

    const std::size_t pixels = static_cast<std::size_t>(frame.size.x) * frame.size.y;
    std::array<QByteArray, targetCount> results;
    for (std::size_t i = 0; i < targetCount; ++i) {
        results[i] = readTexels(device, framebuffer_.colour(i), pixels * sizeof(glm::vec4));
    }
    const auto unpack = [&]<class T>(int target, std::vector<T>& plane, auto pick) {
        const auto* const texels = reinterpret_cast<const glm::vec4*>(results[target].constData());
        plane.resize(pixels);
        std::transform(texels, texels + pixels, plane.begin(), pick);
    };
    const auto vector = [](const glm::vec4& texel) { return glm::vec3(texel); };
    const auto last = [](const glm::vec4& texel) { return texel.w; };
    unpack(0, capture.ids, [](glm::ivec4 texel) { return PixelId{texel.x - 1, texel.y, texel.z}; });
    unpack(1, capture.normals, vector);
    unpack(1, capture.depths, last);
    unpack(2, capture.skin, vector);
    unpack(2, capture.shadow, last);
    if (frame.previous) {
        unpack(3, capture.motion, [](const glm::vec4& texel) { return glm::vec2(texel); });
    }
    if (!idsFit(capture, frame)) {
        reject("the device drew meshes or vertices that the scene does not have");
    }
}

} // namespace rigkiln::gpu
