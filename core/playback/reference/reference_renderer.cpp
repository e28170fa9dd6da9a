#include "core/playback/reference/reference_renderer.h"

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/base/srgb.h"
#include "core/base/text.h"
#include "core/playback/frame/posing.h"
#include "core/playback/reference/pixel_shader.h"
#include "core/playback/reference/ties.h"

namespace rigkiln {
namespace {

using namespace reference;

/// Calls `visit(shader, pixel, index)` for every pixel, on all threads.
void forEachPixel(const ShadingInputs& inputs, auto visit) {
    const glm::ivec2 size = inputs.frame.size;
    parallelRuns(size.y, 8, [&](std::size_t begin, std::size_t end) {
        PixelShader shader(inputs);
        for (std::size_t y = begin; y < end; ++y) {
            for (int x = 0; x < size.x; ++x) {
                visit(shader, glm::ivec2(x, y), y * size.x + x);
            }
        }
    });
}

/// The blurred light on the skin at each pixel. `seen` must have one sample a pixel.
std::vector<SkinTexel> scatterSkin(const ShadingInputs& inputs, const Visibility& seen) {
    std::vector<SkinTexel> texels(seen.triangles.size());
    forEachPixel(inputs, [&](PixelShader& shader, glm::ivec2 pixel, std::size_t at) {
        texels[at] = shader.skinAt(pixel, seen.triangles[at]);
    });
    scatter(texels, inputs.frame.size, inputs.frame.focalLength());
    return texels;
}

constexpr std::int64_t sampleBytes = sizeof(float) + sizeof(TriangleId);

Result<> checkPictureFits(const Frame& frame, std::int64_t bytesPerPixel) {
    return checkMemory(bytesPerPixel * frame.size.x * frame.size.y, "drawing this picture on the CPU",
                       "make it smaller, or take one sample a pixel");
}

/// The image at half its size, with each pixel the mean of four.
QImage halved(const QImage& large) {
    QImage small(large.size() / 2, large.format());
    for (int y = 0; y < small.height(); ++y) {
        const auto* const upper = reinterpret_cast<const glm::u8vec4*>(large.constScanLine(2 * y));
        const auto* const lower = reinterpret_cast<const glm::u8vec4*>(large.constScanLine(2 * y + 1));
        auto* const out = reinterpret_cast<glm::u8vec4*>(small.scanLine(y));
        for (int x = 0; x < small.width(); ++x) {
            out[x] = (glm::ivec4(upper[2 * x]) + glm::ivec4(upper[2 * x + 1]) + glm::ivec4(lower[2 * x]) +
                      glm::ivec4(lower[2 * x + 1]) + 2) /
                     4;
        }
    }
    return small;
}

} // namespace

std::string ReferenceRenderer::deviceName() const {
    return counted(threadCount(), "thread");
}

Result<QImage> ReferenceRenderer::render(const Frame& frame) {
    RK_CHECK(validate(frame));
    const Frame large = frame.enlarged();
    RK_CHECK(checkPictureFits(large, large.samples * sampleBytes + 4));
    poses_.update(large);
    const QImage picture = draw(large, Geometry(poses_, ViewKind::Camera));
    return large.size == frame.size ? picture : halved(picture);
}

QImage ReferenceRenderer::draw(const Frame& frame, const Geometry& geometry) {
    status_.crowd = geometry.statistics();
    rasteriser_.draw(frame, Geometry(poses_, ViewKind::Sun),
                     {frame.lighting.toShadow, glm::ivec2(Lighting::shadowSize)}, Rasteriser::Pass::Shadow, shadow_);

    ShadingInputs inputs{frame, geometry, {frame.view.toClip, frame.size}, shadow_.depths};
    std::vector<SkinTexel> scattered;
    if (frame.scattersOnScreen()) {
        rasteriser_.draw(frame, geometry, inputs.target, Rasteriser::Pass::Camera, seen_);
        inputs.scattered = scattered = scatterSkin(inputs, seen_);
    }
    if (scattered.empty() || frame.samples > 1) {
        inputs.target.samples = frame.samples;
        rasteriser_.draw(frame, geometry, inputs.target, Rasteriser::Pass::Camera, seen_);
    }

    QImage picture(frame.size.x, frame.size.y, QImage::Format_RGBX8888);
    auto* const pixels = reinterpret_cast<glm::u8vec4*>(picture.bits());
    forEachPixel(inputs, [&](PixelShader& shader, glm::ivec2 pixel, std::size_t at) {
        const glm::vec3 colour =
            shader.resolve(pixel, std::span(seen_.triangles).subspan(at * frame.samples, frame.samples));
        pixels[at] = {toByte(colour.r), toByte(colour.g), toByte(colour.b), 255};
    });
    return picture;
}

Result<Capture> ReferenceRenderer::capture(const Frame& frame) {
    constexpr std::int64_t capturedBytes = 57; // The sum of Capture's values for one pixel.
    RK_CHECK(checkPictureFits(frame, sampleBytes + capturedBytes));
    RK_TRY(vertices, sampledVertices(frame));
    RK_TRY(smoothed, frame.samples > 1 ? render(frame) : QImage());
    Frame single = frame;
    single.samples = 1;
    poses_.update(single);
    const Geometry geometry(poses_, ViewKind::Camera);
    const QImage colour = draw(single, geometry);
    const ShadingInputs inputs{frame, geometry, {frame.view.toClip, frame.size}, shadow_.depths};
    const std::size_t pixels = seen_.triangles.size();
    Capture made{.vertices = std::move(vertices),
                 .ids = std::vector<PixelId>(pixels),
                 .depths = std::vector<float>(pixels),
                 .normals = std::vector<glm::vec3>(pixels),
                 .motion = std::vector<glm::vec2>(frame.previous ? pixels : 0),
                 .shadow = std::vector<float>(pixels),
                 .skin = std::vector<glm::vec3>(pixels),
                 .ties = findEdgeTies(geometry, inputs.target, seen_),
                 .colour = smoothed.isNull() ? colour : smoothed};
    rasteriser_.findDepthTies(frame, geometry, inputs.target, seen_, made.ties);
    forEachPixel(inputs, [&](PixelShader& shader, glm::ivec2 pixel, std::size_t at) {
        shader.capture(pixel, seen_.triangles[at], made);
    });
    return made;
}

Result<std::vector<PosedMesh>> ReferenceRenderer::poseInstances(const Frame& frame, std::span<const int> instances) {
    RK_CHECK(validate(frame));
    std::vector<PosedMesh> meshes;
    for (const int instance : instances) {
        std::ranges::move(poseOnCpu(frame, instance), std::back_inserter(meshes));
    }
    return meshes;
}

Result<std::vector<glm::vec3>> ReferenceRenderer::particles(const Frame& frame) {
    return frame.hasCloth() ? frame.cloth().track->particlesAt(frame.cloth().time) : std::vector<glm::vec3>();
}

} // namespace rigkiln
