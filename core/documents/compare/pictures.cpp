#include "core/documents/compare/pictures.h"

#include "core/base/parallel.h"
#include "core/base/srgb.h"
#include "core/documents/compare/flip.h"

#include <numeric>

namespace rigkiln {

namespace {

/// Paints a picture from `colourAt(pixel)`, which gives sRGB from 0 to 1.
QImage paint(glm::ivec2 size, auto colourAt) {
    QImage picture(size.x, size.y, QImage::Format_RGBX8888);
    auto* const pixels = reinterpret_cast<glm::u8vec4*>(picture.bits());
    parallelRuns(static_cast<std::size_t>(size.x) * size.y, 1 << 15, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const glm::vec3 colour = colourAt(i);
            pixels[i] = {toByte(colour.r), toByte(colour.g), toByte(colour.b), 255};
        }
    });
    return picture;
}

glm::vec3 dimmed(const Capture& capture, std::size_t pixel) {
    const uchar* const rgb = capture.colour.constBits() + 4 * pixel;
    return glm::vec3(static_cast<float>(rgb[0] + rgb[1] + rgb[2]) / (3 * 255 * 3));
}

glm::vec3 colourOf(PixelId id) {
    // Steps of irrational size keep neighbours apart.
    const double place = id.mesh + 17.0 * id.instance;
    return 0.25f + 0.7f * glm::vec3(glm::fract(place * glm::dvec3(0.8191725, 0.6710436, 0.5497005) +
                                               glm::dvec3(0.9, 0.5, 0.2)));
}

/// Returns the nearest depth, the furthest depth and the longest motion among the capture's covered pixels.
glm::vec3 rangesOf(const Capture& capture) {
    glm::vec3 ranges(std::numeric_limits<float>::max(), 0, 1);
    for (std::size_t i = 0; i < capture.depths.size(); ++i) {
        if (capture.ids[i].covered()) {
            ranges = {std::min(ranges.x, capture.depths[i]), std::max(ranges.y, capture.depths[i]),
                      std::max(ranges.z, capture.motion.empty() ? 0 : glm::length(capture.motion[i]))};
        }
    }
    return ranges;
}

glm::vec3 surfaceColour(const Capture& own, FrameStage stage, std::size_t i, glm::vec3 ranges) {
    if (stage == FrameStage::Shadow) {
        return glm::vec3(glm::mix(0.05f, own.ids[i].covered() ? 1 : 0.6f, own.shadow[i]));
    }
    if (!own.ids[i].covered()) {
        return glm::vec3(0.08f);
    }
    switch (stage) {
    case FrameStage::Coverage:
        return colourOf(own.ids[i]);
    case FrameStage::Depth:
        return glm::vec3(1 - 0.8f * (own.depths[i] - ranges.x) / std::max(ranges.y - ranges.x, 1e-3f * ranges.y));
    case FrameStage::Normals:
        return 0.5f + 0.5f * own.normals[i];
    case FrameStage::Motion:
        return 0.5f + glm::vec3(own.motion[i].x, -own.motion[i].y, 0) / (2 * ranges.z);
    default:
        return glm::sqrt(glm::max(own.skin[i], 0.0f));
    }
}

/// Draws each point as a dot, where no other point of a higher `rank` is.
std::vector<int> drawDots(const CapturePair& pair, std::span<const glm::vec3> points, auto rank) {
    const glm::ivec2 size = pair.frame().size;
    const int radius = points.size() < 20'000 ? 1 : 0;
    std::vector<int> shown(static_cast<std::size_t>(size.x) * size.y, -1);
    for (int item = 0; item < std::ssize(points); ++item) {
        const glm::ivec2 at = pair.pixelOf(points[item]);
        for (int y = std::max(at.y - radius, 0); at.x >= 0 && y <= std::min(at.y + radius, size.y - 1); ++y) {
            for (int x = std::max(at.x - radius, 0); x <= std::min(at.x + radius, size.x - 1); ++x) {
                int& held = shown[static_cast<std::size_t>(y) * size.x + x];
                held = held < 0 || rank(item) > rank(held) ? item : held;
            }
        }
    }
    return shown;
}

} // namespace

std::vector<int> itemsShown(const CapturePair& pair, FrameStage stage, Side side) {
    if (hasPoints(stage)) {
        // The worst point wins a pixel, so that no fault hides behind a right one.
        return drawDots(pair, pair.points(side, stage), [&](int item) { return *pair.error(stage, item); });
    }
    std::vector<int> pixels(pair.itemCount(stage));
    std::ranges::iota(pixels, 0);
    return pixels;
}

QImage stagePicture(const CapturePair& pair, FrameStage stage, Side side) {
    const Capture& own = pair.capture(side);
    if (stage == FrameStage::Colour) {
        return own.colour;
    }
    if (hasPoints(stage)) {
        const std::vector<int> shown = itemsShown(pair, stage, side);
        return paint(pair.frame().size,
                     [&](std::size_t i) { return shown[i] < 0 ? dimmed(own, i) : glm::vec3(0.45f, 0.9f, 0.75f); });
    }
    const glm::vec3 ranges = rangesOf(pair.capture(Side::Reference));
    return paint(pair.frame().size, [&](std::size_t i) { return surfaceColour(own, stage, i, ranges); });
}

QImage differencePicture(const CapturePair& pair, const StageVerdict& verdict) {
    const std::vector<int> shown = itemsShown(pair, verdict.stage);
    const bool points = hasPoints(verdict.stage);
    return paint(pair.frame().size, [&](std::size_t i) {
        const glm::vec3 grey = dimmed(pair.capture(Side::Reference), i);
        const float error = shown[i] < 0 ? 0 : pair.error(verdict.stage, shown[i]).value_or(0);
        if (error > verdict.tolerance) {
            return !points && pair.isTie(verdict.stage, i) ? glm::vec3(1, 0.85f, 0.2f) : glm::vec3(1, 0.16f, 0.16f);
        }
        const float fraction = error > 0 ? error / verdict.tolerance : 0;
        return glm::mix(grey, {0.2f, 0.5f, 1}, std::max(std::sqrt(fraction), points && shown[i] >= 0 ? 0.25f : 0));
    });
}

QImage flipPicture(const QImage& reference, const QImage& subject) {
    constexpr std::array<glm::vec3, 5> stops{
        {{0, 0, 0}, {0.35f, 0.08f, 0.5f}, {0.75f, 0.2f, 0.45f}, {1, 0.55f, 0.35f}, {1, 1, 0.8f}}};
    const std::vector<float> errors = flipErrors(reference, subject);
    return paint({reference.width(), reference.height()}, [&](std::size_t i) {
        const int below = std::min(static_cast<int>(4 * errors[i]), 3);
        return glm::mix(stops[below], stops[below + 1], 4 * errors[i] - static_cast<float>(below));
    });
}

} // namespace rigkiln
