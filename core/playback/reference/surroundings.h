#pragma once

#include "core/playback/reference/shading.h"

namespace rigkiln::reference {

/// The floor, the background and the fog of a frame. Places are in the frame's pixels, with the first one's centre at
/// (0.5, 0.5). Colours are for display, and premultiplied by their alpha.
class Surroundings {
public:
    /// Holds on to the frame and the maps' depths.
    Surroundings(const Frame& frame, const ShadowMaps& shadows);

    /// The direction through a place, scaled to reach a depth of 1.
    [[nodiscard]] glm::vec3 rayAt(glm::vec2 place) const {
        const glm::vec2 device = place * pixelSpan_ - 1.0f;
        return frame_.view.toRay[0] * device.x - frame_.view.toRay[1] * device.y + frame_.view.toRay[2];
    }
    /// The depth along the view of a value in the depth buffer, in world units.
    [[nodiscard]] float viewDepth(float stored) const {
        const glm::vec2 range = frame_.view.depthRange;
        return range.x * range.y / (range.x * stored + range.y * (1 - stored));
    }
    /// The depth at which a ray meets the floor's plane, or 0 if it does not or there is no floor.
    [[nodiscard]] float floorDepth(glm::vec3 ray) const {
        const float height = frame_.view.eye.y - frame_.ground.centre.y;
        return frame_.look.floor != Floor::None && height > 0 && ray.y < -1e-6f ? height / -ray.y : 0;
    }

    /// The fraction of the sunlight, 0 to 1, that reaches the floor at a place; 1 on the background.
    [[nodiscard]] float floorSunlight(glm::vec2 place) const;
    /// What shows where no mesh does. `openness` is the share of the sky's light that reaches the floor.
    [[nodiscard]] glm::vec4 behind(glm::vec2 place, float openness) const;
    /// What fog leaves of a solid colour at a depth.
    [[nodiscard]] glm::vec4 fogged(glm::vec3 colour, glm::vec3 ray, float depth) const;

private:
    /// The floor's weight at a point, which fades from 1 to 0 towards its rim.
    [[nodiscard]] float presenceAt(glm::vec3 point) const;
    /// The weight of the grid's lines where a ray meets the floor.
    [[nodiscard]] float gridAt(glm::vec3 ray, float depth) const;
    [[nodiscard]] float clearness(glm::vec3 ray, float depth) const;
    [[nodiscard]] glm::vec4 haze(glm::vec3 ray) const;
    [[nodiscard]] glm::vec4 background(glm::vec3 ray) const;

    const Frame& frame_;
    ShadowMaps shadows_;
    glm::vec2 pixelSpan_; ///< A pixel's size in normalised device coordinates.
    glm::vec3 floorColour_;
    glm::vec3 skyOnFloor_;
};

} // namespace rigkiln::reference
