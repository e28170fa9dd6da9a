#pragma once

#include "core/base/box.h"

namespace rigkiln {

/// An orbit around a point. Angles are radians.
struct Camera {
    glm::vec3 target{0};
    float distance = 1;
    float yaw = 0.5f;         ///< The angle about Y, from +Z towards +X.
    float pitch = 0.22f;      ///< The angle above the horizon.
    float fieldOfView = 0.6f; ///< The vertical angle of view.

    /// The camera's axes as columns: right, up, and towards the eye.
    [[nodiscard]] glm::mat3 axes() const;
    [[nodiscard]] glm::vec3 eye() const { return target + axes()[2] * distance; }

    /// Turns around the target. `drag` is in heights of the view, right and down.
    void orbit(glm::vec2 drag);
    /// Moves so that things at the target's depth follow the drag.
    void pan(glm::vec2 drag);
    /// Multiplies the distance, within limits that suit a subject of `size`.
    void zoom(float factor, float size);

    /// Keeps the direction, and moves until `points` fill the fraction `fill` of a view of `aspect` (width over
    /// height).
    void frame(std::span<const glm::vec3> points, float aspect, float fill = 0.88f);

    bool operator==(const Camera&) const = default;
};

} // namespace rigkiln
