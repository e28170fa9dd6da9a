#include "core/playback/frame/lighting.h"

namespace rigkiln {

Lighting makeLighting(const Look& look, std::shared_ptr<const Sky> sky, float size) {
    const float azimuth = glm::radians(look.sunAzimuth);
    const float elevation = glm::radians(look.sunElevation.value_or(sky->sunElevation));
    const glm::vec2 turn(std::cos(azimuth), std::sin(azimuth));
    const glm::vec3 sun = sky->sun * look.sunStrength;
    return {.toSun = {turn.y * std::cos(elevation), std::sin(elevation), turn.x * std::cos(elevation)},
            .sun = sun,
            .sky = std::move(sky),
            .skyStrength = look.skyStrength,
            .skyTurn = turn,
            .occlusionRadius = 0.18f * size};
}

} // namespace rigkiln
