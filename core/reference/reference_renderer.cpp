#include "core/reference/reference_renderer.h"

#include "core/base/parallel.h"
#include "core/base/srgb.h"
#include "core/base/text.h"
#include "core/reference/shading.h"
#include "core/scene/posing.h"

namespace rigkiln {
namespace {

using namespace reference;

/// Shades pixels, keeping the last triangle set up, since the next pixel often shows it too.
class PixelShader {
public:
    PixelShader(const Frame& frame, const Geometry& geometry, const Target& target, std::span<const float> shadow)
        : frame_(frame), geometry_(geometry), target_(target), shadow_(shadow) {}

    /// The mean of a pixel's samples. As on a device, each triangle is shaded once, at the pixel's centre.
    glm::vec3 resolve(glm::ivec2 pixel, std::span<const TriangleId> samples) {
        glm::vec3 sum(0);
        for (auto sample = samples.begin(); sample != samples.end(); ++sample) {
            if (std::find(samples.begin(), sample, *sample) == sample) {
                sum +=
                    toDisplay(light(pixel, *sample)) * static_cast<float>(std::count(sample, samples.end(), *sample));
            }
        }
        return sum / static_cast<float>(samples.size());
    }

private:
    glm::vec3 light(glm::ivec2 pixel, TriangleId id) {
        if (id.draw == TriangleId::none) {
            return shadeGround(frame_, shadow_, pixel);
        }
        if (!surface_ || surface_->id() != id) {
            surface_.emplace(frame_, geometry_, target_, id);
        }
        const SurfacePoint point = surface_->at(pixel);
        const float sun = sunlight(frame_.lighting, shadow_, point.position, point.smoothNormal);
        return shade(point, frame_.lighting, frame_.view.eye, sun);
    }

    const Frame& frame_;
    const Geometry& geometry_;
    const Target& target_;
    std::span<const float> shadow_;
    std::optional<Surface> surface_;
};

} // namespace

std::string ReferenceRenderer::deviceName() const {
    return counted(threadCount(), "thread");
}

Result<QImage> ReferenceRenderer::render(const Frame& frame) {
    geometry_.update(frame);
    samples_ = frame.samples;
    const Target sun{frame.lighting.toShadow, glm::ivec2(Lighting::shadowSize)};
    const Target camera{frame.view.toClip, frame.size, frame.samples};
    rasteriser_.draw(frame, geometry_, sun, Rasteriser::Pass::Shadow, shadow_);
    rasteriser_.draw(frame, geometry_, camera, Rasteriser::Pass::Camera, seen_);

    QImage picture(frame.size.x, frame.size.y, QImage::Format_RGBX8888);
    auto* const pixels = reinterpret_cast<glm::u8vec4*>(picture.bits());
    parallelRuns(frame.size.y, 8, [&](std::size_t begin, std::size_t end) {
        PixelShader shader(frame, geometry_, camera, shadow_.depths);
        for (std::size_t y = begin; y < end; ++y) {
            for (int x = 0; x < frame.size.x; ++x) {
                const std::size_t at = y * frame.size.x + x;
                const glm::vec3 colour =
                    shader.resolve({x, y}, std::span(seen_.triangles).subspan(at * frame.samples, frame.samples));
                pixels[at] = {toByte(colour.r), toByte(colour.g), toByte(colour.b), 255};
            }
        }
    });
    return picture;
}

Result<std::vector<PosedMesh>> ReferenceRenderer::pose(const Frame& frame) {
    return poseOnCpu(frame);
}

std::int64_t ReferenceRenderer::subjectPixels() const {
    return (std::ssize(seen_.triangles) - std::ranges::count(seen_.triangles, TriangleId())) / samples_;
}

} // namespace rigkiln
