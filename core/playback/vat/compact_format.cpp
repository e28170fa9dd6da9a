#include "core/playback/vat/compact_format.h"

#include <cmath>
#include <numbers>

namespace rigkiln::compact {
namespace {

float largestComponent(glm::vec3 v) {
    return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)});
}

} // namespace

Word packTriple(glm::vec3 value) {
    // With fmin and fmax, a value that is not a number becomes the limit.
    const auto pack = [](float v) {
        return static_cast<Word>(std::fmax(std::fmin(v, tripleLimit), -tripleLimit) + (tripleLimit + 0.5f));
    };
    return pack(value.x) | pack(value.y) << 10 | pack(value.z) << 20;
}

void writeFraction(glm::vec3 value, std::span<Word> words) {
    value *= tripleLimit;
    for (Word& word : words) {
        word = packTriple(value);
        value = (value - unpackTriple(word)) * (2 * tripleLimit);
    }
}

float fractionRounding(int depth) {
    return std::numbers::sqrt3_v<float> / std::pow(2 * tripleLimit, static_cast<float>(depth));
}

Track Track::covering(glm::vec3 min, glm::vec3 max, float rounding, bool mayHalve) {
    const glm::vec3 middle = 0.5f * min + 0.5f * max;
    const glm::vec3 half = 0.5f * max - 0.5f * min;
    // The centre is stored in eighths of the extent, so it lies within 63 extents of zero, and a sixteenth of one from
    // the middle. The extent keeps two bits of its mantissa, rounded up.
    const float needed =
        std::clamp(std::max(largestComponent(half) * (16.0f / 15), largestComponent(middle) / 63), 1e-30f, 1e36f);
    Track track;
    track.header_[1] = (std::bit_cast<Word>(needed) + (1U << 21) - 1) >> 21 << 22;
    track.header_[0] = packTriple(8.0f * (middle / track.extent()));

    const float movement = glm::length(half);
    const bool isConstant = movement <= rounding / 2;
    int depth = isConstant && glm::distance(track.centre(), middle) + movement <= rounding / 2 ? 0 : 1;
    while (depth > 0 && depth < maxDepth &&
           track.extent() * fractionRounding(depth) > (isConstant ? rounding / 8 : rounding)) {
        ++depth;
    }
    depth = mayHalve && !isConstant && track.extent() * halfWordRounding <= rounding ? 0 : depth;
    track.header_[0] |= static_cast<Word>(depth) << 30;
    track.header_[1] |= static_cast<Word>(isConstant) << 21;
    return track;
}

void Track::write(glm::vec3 value, Word* start) const {
    if (takesHalfWord()) {
        constexpr Word base = 2 * halfWordLimit + 1;
        const auto digit = [fraction = (value - centre()) / extent()](int axis) {
            return static_cast<Word>(
                std::lround((std::fmax(std::fmin(fraction[axis], 1.0f), -1.0f) + 1) * halfWordLimit));
        };
        start[slot() / 2] |= (digit(0) + base * (digit(1) + base * digit(2))) << slot() % 2 * 16;
        return;
    }
    writeFraction((value - centre()) / extent(), {start + slot(), static_cast<std::size_t>(depth())});
}

} // namespace rigkiln::compact
