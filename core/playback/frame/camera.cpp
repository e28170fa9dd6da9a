#include "core/playback/frame/camera.h"

#include "core/base/maths.h"

#include <algorithm>

namespace rigkiln {

glm::mat3 Camera::axes() const {
    const glm::vec3 back(std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch));
    const glm::vec3 right(std::cos(yaw), 0, -std::sin(yaw));
    return {right, glm::cross(back, right), back};
}

void Camera::orbit(glm::vec2 drag) {
    yaw = std::remainder(yaw - drag.x * pi, 2 * pi);
    pitch = glm::clamp(pitch + drag.y * pi, -pi / 2, pi / 2);
}

void Camera::pan(glm::vec2 drag) {
    target += axes() * glm::vec3(-drag.x, drag.y, 0) * (2 * distance * std::tan(fieldOfView / 2));
}

void Camera::zoom(float factor, float size) {
    distance = glm::clamp(distance * factor, std::min(distance, size * 1e-3f), std::max(distance, size * 50));
}

void Camera::frame(std::span<const glm::vec3> points, float aspect, float fill) {

    const Box box = boundsOf(points);
    const glm::vec2 slope = glm::vec2(aspect, 1) * std::tan(fieldOfView / 2) * fill;
    // Each side of the frustum slides in until it touches a point; the eye goes where opposite sides then meet.
    glm::vec2 high(-std::numeric_limits<float>::max());
    glm::vec2 low = high;
    const glm::mat3 toView = glm::transpose(axes());
    for (const glm::vec3& point : points) {
        const glm::vec3 p = toView * (point - box.centre());
        high = glm::max(high, p.z * slope + glm::vec2(p));
        low = glm::max(low, p.z * slope - glm::vec2(p));
    }
    if (!(box.diagonal() > 0) || !std::isfinite(box.diagonal())) {
        target = isFinite(box.centre()) ? box.centre() : glm::vec3(0);
        distance = 1;
        return;
    }
    const glm::vec2 needed = (high + low) / (2.0f * slope);
    target = box.centre() + axes() * glm::vec3((high - low) / 2.0f, 0);
    distance = std::max({needed.x, needed.y, 0.55f * box.diagonal()});
}

} // namespace rigkiln
