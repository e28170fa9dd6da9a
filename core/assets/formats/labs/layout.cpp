#include "core/assets/formats/labs/layout.h"

#include <algorithm>

namespace rigkiln::labs {
namespace {

/// How far a side lies beyond a whole number of decimetres. A float's rounding either way counts as none.
float fractionOf(float outwards) {
    const double decimetres = 10.0 * outwards;
    const double noise = 1e-5 + 2e-7 * std::abs(decimetres);
    return std::abs(decimetres - std::round(decimetres)) < noise ? 0 : static_cast<float>(glm::fract(decimetres));
}

float precisionFraction(const HiddenData& data) {
    const int hundreds = data.rowsPerFrame / 100;
    const float steps = static_cast<float>(hundreds + std::min(std::max(hundreds - 1, 0) / 9, 2)) / 100;
    const float ofRange = data.isHdr ? 0.5f : 0;
    if (!data.hasTwoPositions) {
        return ofRange + steps;
    }
    return ofRange + (hundreds == 0 ? 0.25f : 0.5f - steps);
}

} // namespace

HiddenData readHiddenData(const Box& bounds, Mode mode) {
    const float precision = fractionOf(bounds.max.z) + 0.004f;
    return {.isHdr = precision >= 0.5f,
            .hasTwoPositions = std::fmod(precision, 0.5f) >= 0.25f,
            .hasHdrLookup = mode == Mode::Fluid && fractionOf(bounds.max.x) > 0.5f,
            .largestScale = 1 / (1 - fractionOf(bounds.max.y)),
            .mostTurns = mode == Mode::Rigid ? 1 / (1 - fractionOf(bounds.max.x)) : 1,
            .rowsPerFrame = static_cast<int>(std::lround(100 * fractionOf(-bounds.min.y))),
            .usedPart = {1 - fractionOf(-bounds.min.z), 1 - fractionOf(-bounds.min.x)}};
}

Box withHiddenData(const Box& bounds, const HiddenData& data, Mode mode) {
    const float ofLookup = data.hasHdrLookup ? 0.7f : 0.3f;
    const glm::dvec3 above(mode == Mode::Fluid ? ofLookup : 1 - 1 / data.mostTurns, 1 - 1 / data.largestScale,
                           precisionFraction(data));
    const glm::dvec3 below(1 - data.usedPart.y, data.rowsPerFrame % 100 / 100.0, 1 - data.usedPart.x);
    return {(glm::floor(10.0 * glm::dvec3(bounds.min)) - below) / 10.0,
            (glm::ceil(10.0 * glm::dvec3(bounds.max)) + above) / 10.0};
}

PackedRotation PackedRotation::of(glm::quat rotation) {
    std::array parts{rotation.w, rotation.x, rotation.y, rotation.z};
    const auto dropped =
        static_cast<int>(std::ranges::max_element(parts, {}, [](float own) { return std::abs(own); }) - parts.begin());
    const float sign = parts[dropped] < 0 ? -1 : 1;
    parts[dropped] = parts[0];
    return {sign * glm::vec3(parts[1], parts[2], parts[3]), dropped};
}

glm::quat PackedRotation::unpacked() const {
    std::array parts{std::sqrt(std::max(1 - glm::dot(rest, rest), 0.0f)), rest.x, rest.y, rest.z};
    std::swap(parts[0], parts[dropped]);
    return glm::normalize(glm::quat(parts[0], parts[1], parts[2], parts[3]));
}

} // namespace rigkiln::labs
