#include "core/playback/reference/reference_renderer.h"

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/playback/frame/curvature.h"
#include "core/playback/frame/posing.h"
#include "core/playback/reference/compositing.h"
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

/// The light that falls on the skin at each pixel.
std::vector<SkinTexel> lightSkin(const ShadingInputs& inputs, const Visibility& seen) {
    std::vector<SkinTexel> texels(seen.triangles.size());
    forEachPixel(inputs, [&](PixelShader& shader, glm::ivec2 pixel, std::size_t at) {
        texels[at] = shader.skinAt(pixel, seen.triangles[at]);
    });
    return texels;
}

constexpr std::int64_t sampleBytes = sizeof(float) + sizeof(TriangleId);

Result<> checkPictureFits(const Frame& frame, std::int64_t bytesPerPixel) {
    return checkMemory(bytesPerPixel * frame.size.x * frame.size.y, "drawing this picture on the CPU",
                       "make it smaller, or take one sample a pixel");
}

/// The translucent surfaces in front of each pixel's solid one, from the fragments of each tile.
std::vector<glm::vec4> blendFragments(const ShadingInputs& inputs, std::vector<std::vector<Fragment>> tiles) {
    const glm::ivec2 size = inputs.frame.size;
    std::vector<glm::vec4> blended(static_cast<std::size_t>(size.x) * size.y);
    const auto indexOf = [size](const Fragment& own) {
        return static_cast<std::size_t>(own.pixel.y) * size.x + own.pixel.x;
    };
    parallelEach(tiles.size(), [&](std::size_t tile) {
        PixelShader shader(inputs);
        std::ranges::stable_sort(tiles[tile], {}, indexOf);
        const auto together = [](const Fragment& a, const Fragment& b) { return a.pixel == b.pixel; };
        for (const auto own : tiles[tile] | std::views::chunk_by(together)) {
            blended[indexOf(own[0])] = shader.blend(own);
        }
    });
    return blended;
}

} // namespace

std::string ReferenceRenderer::deviceName() const {
    return counted(threadCount(), "thread");
}

Result<QImage> ReferenceRenderer::render(const Frame& frame) {
    RK_CHECK(validate(frame));
    const Frame large = frame.enlarged();
    RK_CHECK(checkPictureFits(large, sampleBytes + 8 + (frame.blends() ? 16 : 0) + (frame.hasSkin() ? 48 : 0)));
    prepare(large);
    return draw(large, Geometry(poses_, ViewKind::Camera));
}

void ReferenceRenderer::prepare(const Frame& frame) {
    poses_.update(frame);
    if (frame.hasSkin() && std::exchange(curvedRig_, frame.rig) != frame.rig) {
        curvatures_ = curvaturesOf(frame);
    }
}

ShadowMaps ReferenceRenderer::shadowMaps() const {
    ShadowMaps maps;
    std::ranges::transform(shadows_, maps.begin(), &Visibility::depths);
    return maps;
}

QImage ReferenceRenderer::draw(const Frame& frame, const Geometry& geometry) {
    status_.crowd = geometry.statistics();
    for (std::size_t i = 0; i < frame.lighting.cascades.size(); ++i) {
        rasteriser_.draw(frame, Geometry(poses_, viewOfCascade(i)),
                         {frame.lighting.cascades[i].toShadow, glm::ivec2(Lighting::shadowSize)},
                         Rasteriser::Pass::Shadow, shadows_[i]);
    }
    const Surroundings surroundings(frame, shadowMaps());
    ShadingInputs inputs{frame, geometry, {frame.view.toClip, frame.size}, shadowMaps(), surroundings, curvatures_};
    rasteriser_.draw(frame, geometry, inputs.target,
                     frame.blends() ? Rasteriser::Pass::Solid : Rasteriser::Pass::Camera, seen_);
    std::vector<SkinTexel> scattered = frame.scattersOnScreen() ? lightSkin(inputs, seen_) : std::vector<SkinTexel>();
    if (frame.scattersOnScreen() && blursSkin_) {
        scatter(scattered, frame.size, frame.focalLength());
    }
    inputs.scattered = scattered;

    std::vector<glm::u8vec4> solid(seen_.triangles.size());
    forEachPixel(inputs, [&](PixelShader& shader, glm::ivec2 pixel, std::size_t at) {
        if (seen_.triangles[at] != TriangleId()) {
            solid[at] = shader.solidAt(pixel, seen_.triangles[at]);
        }
    });
    const std::vector<glm::vec4> translucent =
        frame.blends() ? blendFragments(inputs, rasteriser_.findTranslucent(frame, geometry, inputs.target, seen_))
                       : std::vector<glm::vec4>();
    return composite(frame, surroundings, {seen_.depths, solid, translucent});
}

std::vector<std::uint8_t> ReferenceRenderer::findTies(const Frame& frame, const Geometry& geometry) {
    const Surroundings surroundings(frame, shadowMaps());
    const ShadingInputs inputs{frame, geometry, {frame.view.toClip, frame.size}, shadowMaps(), surroundings};
    std::vector<std::uint8_t> ties = findEdgeTies(geometry, inputs.target, seen_);
    rasteriser_.findDepthTies(frame, geometry, inputs.target, seen_, ties);
    forEachPixel(inputs, [&](PixelShader& shader, glm::ivec2 pixel, std::size_t at) {
        ties[at] |= shader.tiesAt(pixel, seen_.triangles[at]);
    });
    return ties;
}
Result<Capture> ReferenceRenderer::capture(const Frame& frame) {
    constexpr std::int64_t capturedBytes = 57; // The sum of Capture's values for one pixel.
    RK_CHECK(checkPictureFits(frame, sampleBytes + capturedBytes));
    RK_TRY(vertices, sampledVertices(frame));
    RK_TRY(smoothed, frame.samples > 1 ? render(frame) : QImage());
    const Frame large = frame.enlarged();
    std::vector<std::uint8_t> sampleTies;
    if (frame.samples > 1) {
        prepare(large);
        sampleTies = findTies(large, Geometry(poses_, ViewKind::Camera));
    }
    Frame single = frame;
    single.samples = 1;
    prepare(single);
    const Geometry geometry(poses_, ViewKind::Camera);
    const QImage colour = draw(single, geometry);
    const Surroundings surroundings(frame, shadowMaps());
    const ShadingInputs inputs{frame,        geometry,     {frame.view.toClip, frame.size},
                               shadowMaps(), surroundings, curvatures_};
    if (frame.blends()) {
        rasteriser_.draw(frame, geometry, inputs.target, Rasteriser::Pass::Camera, seen_);
    }
    const std::size_t pixels = seen_.triangles.size();
    Capture made{.vertices = std::move(vertices),
                 .ids = std::vector<PixelId>(pixels),
                 .depths = std::vector<float>(pixels),
                 .normals = std::vector<glm::vec3>(pixels),
                 .motion = std::vector<glm::vec2>(frame.previous ? pixels : 0),
                 .shadow = std::vector<float>(pixels),
                 .skin = std::vector<glm::vec3>(pixels),
                 .ties = findTies(single, geometry),
                 .colour = smoothed.isNull() ? colour : smoothed};
    for (std::size_t i = 0; i < sampleTies.size(); ++i) {
        made.ties[i / large.size.x / 2 * frame.size.x + i % large.size.x / 2] |= sampleTies[i] != 0 ? tie::atSample : 0;
    }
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
