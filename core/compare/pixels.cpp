#include "core/compare/pixels.h"

#include <glm/glm.hpp>

#include <algorithm>
#include <span>

namespace rigkiln {
namespace {

std::span<const glm::u8vec4> pixelsOf(const QImage& image) {
    return {reinterpret_cast<const glm::u8vec4*>(image.constBits()), static_cast<std::size_t>(image.sizeInBytes() / 4)};
}

glm::ivec3 errors(glm::u8vec4 a, glm::u8vec4 b) {
    return glm::abs(glm::ivec3(a) - glm::ivec3(b));
}

int largest(glm::ivec3 v) {
    return std::max({v.r, v.g, v.b});
}

} // namespace

bool PixelDifference::agrees() const {
    constexpr double strayPixels = 4; // So that a tiny picture does not fail on one edge.
    return subjectPixels > 0 && rms <= allowedRms &&
           static_cast<double>(differing) <= strayPixels + allowedShare * static_cast<double>(subjectPixels);
}

PixelDifference comparePixels(const QImage& a, const QImage& b, std::int64_t subjectPixels) {
    const auto first = pixelsOf(a);
    const auto second = pixelsOf(b);
    PixelDifference difference{.subjectPixels = subjectPixels};
    double squares = 0;
    for (std::size_t i = 0; i < first.size(); ++i) {
        const glm::ivec3 error = errors(first[i], second[i]);
        squares += error.r * error.r + error.g * error.g + error.b * error.b;
        difference.worst = std::max(difference.worst, largest(error));
        difference.differing += largest(error) > PixelDifference::visibleError ? 1 : 0;
    }
    difference.rms = std::sqrt(squares / (3 * static_cast<double>(first.size())));
    return difference;
}

QImage differencePicture(const QImage& a, const QImage& b) {
    const auto first = pixelsOf(a);
    const auto second = pixelsOf(b);
    QImage picture(a.size(), QImage::Format_RGBX8888);
    auto* const out = reinterpret_cast<glm::u8vec4*>(picture.bits());
    for (std::size_t i = 0; i < first.size(); ++i) {
        const int error = largest(errors(first[i], second[i]));
        const int grey = (first[i].r + first[i].g + first[i].b) / 9;
        out[i] = error > PixelDifference::visibleError ? glm::u8vec4(255, 40, 40, 255)
                                                       : glm::u8vec4(grey, grey, grey + 20 * error, 255);
    }
    return picture;
}

} // namespace rigkiln
