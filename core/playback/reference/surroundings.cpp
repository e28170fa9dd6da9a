#include "core/playback/reference/surroundings.h"

#include "core/base/srgb.h"

namespace rigkiln::reference {

Surroundings::Surroundings(const Frame& frame, const ShadowMaps& shadows)
    : frame_(frame), shadows_(shadows), pixelSpan_(2.0f / glm::vec2(frame.size)),
      floorColour_(byteValues(true)[frame.look.floorColour.r], byteValues(true)[frame.look.floorColour.g],
                   byteValues(true)[frame.look.floorColour.b]),
      skyOnFloor_(diffuseSky(frame.lighting, {0, 1, 0})) {}

float Surroundings::presenceAt(glm::vec3 point) const {
    return 1 - glm::smoothstep(0.25f, 1.0f, glm::distance(point, frame_.ground.centre) / frame_.ground.radius);
}

float Surroundings::gridAt(glm::vec3 ray, float depth) const {
    // How far the hit moves for one of the picture's pixels across and one up, in cells.
    const glm::vec2 step = pixelSpan_ * static_cast<float>(frame_.enlargement);
    const auto moves = [&](glm::vec3 change) { return glm::abs((change - ray * (change.y / ray.y)) * depth); };
    const glm::vec3 width =
        (moves(frame_.view.toRay[0] * step.x) + moves(frame_.view.toRay[1] * step.y)) / frame_.ground.cell;
    const glm::vec3 cells = (frame_.view.eye + ray * depth) / frame_.ground.cell;
    const auto line = [&](int axis) {
        const float away = std::abs(cells[axis] - std::nearbyint(cells[axis]));
        // A line is a pixel wide, and fades before the lines crowd into a pattern.
        return std::max(1 - away / width[axis], 0.0f) * std::max(1 - 8 * width[axis], 0.0f);
    };
    return std::max(line(0), line(2));
}

float Surroundings::clearness(glm::vec3 ray, float depth) const {
    return frame_.look.fog > 0 ? std::exp2(-depth * glm::length(ray) / frame_.look.fog) : 1;
}

glm::vec4 Surroundings::haze(glm::vec3 ray) const {
    if (frame_.look.background != Background::Sky) {
        return frame_.isTransparent() ? glm::vec4(0) : glm::vec4(glm::vec3(frame_.look.backgroundColour) / 255.0f, 1);
    }
    const glm::vec3 horizon = glm::normalize(glm::vec3(ray.x, 0.1f * glm::length(ray), ray.z));
    return {toDisplay(skyTowards(frame_.lighting, horizon, 0.4f), frame_.look), 1};
}

glm::vec4 Surroundings::background(glm::vec3 ray) const {
    if (frame_.look.background != Background::Sky) {
        return haze(ray);
    }
    const Lighting& lighting = frame_.lighting;
    const glm::vec3 direction = glm::normalize(ray);
    const float fromSun = glm::distance(direction, lighting.toSun);
    const float glare = 6 * (1 - glm::smoothstep(0.012f, 0.02f, fromSun)) + 0.6f * std::exp2(-25 * fromSun);
    const glm::vec4 sky(toDisplay(skyTowards(lighting, direction, 0) + glare * lighting.sun, frame_.look), 1);
    return frame_.look.fog > 0 ? glm::mix(haze(ray), sky, glm::smoothstep(0.0f, 0.3f, direction.y)) : sky;
}

float Surroundings::floorSunlight(glm::vec2 place) const {
    const glm::vec3 ray = rayAt(place);
    const glm::vec3 point = frame_.view.eye + ray * floorDepth(ray);
    return floorDepth(ray) > 0 && presenceAt(point) > 0 ? sunlight(frame_.lighting, shadows_, point, glm::vec3(0)) : 1;
}

glm::vec4 Surroundings::behind(glm::vec2 place, float openness) const {
    const glm::vec3 ray = rayAt(place);
    const float depth = floorDepth(ray);
    const glm::vec3 point = frame_.view.eye + ray * depth;
    const float presence = depth > 0 ? presenceAt(point) : 0;
    if (!(presence > 0)) {
        return background(ray);
    }
    const glm::vec3 sun = frame_.lighting.sun * frame_.lighting.toSun.y;
    const glm::vec3 light = skyOnFloor_ * openness + sun * sunlight(frame_.lighting, shadows_, point, glm::vec3(0));
    if (frame_.isTransparent() || frame_.look.floor == Floor::Shadows) {
        const float kept = (brightnessOf(light) + 1e-6f) / (brightnessOf(skyOnFloor_ + sun) + 1e-6f);
        return glm::mix(background(ray), glm::vec4(0, 0, 0, 1),
                        presence * clearness(ray, depth) * (1 - std::pow(std::min(kept, 1.0f), 1 / 2.2f)));
    }
    const float lines = frame_.look.floor == Floor::Grid ? gridAt(ray, depth) : 0;
    const glm::vec4 floor = fogged(toDisplay(light * floorColour_ * (1 + 0.4f * lines), frame_.look), ray, depth);
    return presence < 1 ? glm::mix(background(ray), floor, presence) : floor;
}

glm::vec4 Surroundings::fogged(glm::vec3 colour, glm::vec3 ray, float depth) const {
    return frame_.look.fog > 0 ? glm::mix(haze(ray), glm::vec4(colour, 1), clearness(ray, depth))
                               : glm::vec4(colour, 1);
}

} // namespace rigkiln::reference
