#include "core/crowd/crowd.h"

#include "core/base/maths.h"
#include "core/base/text.h"

namespace rigkiln {
namespace {

/// The PCG hash (Jarzynski and Olano, 2020).
std::uint32_t hash(std::uint32_t value) {
    const std::uint32_t state = value * 747796405U + 2891336453U;
    const std::uint32_t word = (state >> ((state >> 28) + 4) ^ state) * 277803737U;
    return word >> 22 ^ word;
}

} // namespace

Result<> validate(const CrowdSettings& settings) {
    if (settings.count < 1 || settings.count > CrowdSettings::mostInstances) {
        return fail("a crowd of {} is out of range; it may have from 1 to {}", grouped(settings.count),
                    grouped(CrowdSettings::mostInstances));
    }
    if (!(settings.spacing >= 0.1f && settings.spacing <= 100)) {
        return fail("the crowd's spacing is {}; it must be from 0.1 to 100", settings.spacing);
    }
    return {};
}

glm::vec3 Crowd::origin() const {
    return glm::vec3(columns - 1, 0, divideUp(count, columns) - 1) * (-0.5f * spacing);
}

Instance Crowd::instance(int index) const {
    // 24 bits, which a float holds exactly on any device.
    const float own = static_cast<float>(hash(hash(seed) + static_cast<std::uint32_t>(index)) >> 8) * 0x1p-24f;
    const float sum = phase + phaseSpread * own;
    const glm::ivec3 cell(index % columns, 0, index / columns);
    return {origin() + glm::vec3(cell) * spacing, sum > 1 ? sum - 1 : sum};
}

Box Crowd::bounds(const Box& one) const {
    return {one.min + origin(), one.max - origin()};
}

Crowd placeCrowd(const CrowdSettings& settings, float size, double time, float duration) {
    return {.count = settings.count,
            .columns = static_cast<int>(std::ceil(std::sqrt(settings.count))),
            .spacing = settings.spacing * size,
            .seed = settings.seed,
            .phase = duration > 0 ? static_cast<float>(glm::fract(time / duration)) : 0,
            .phaseSpread = 1};
}

} // namespace rigkiln
