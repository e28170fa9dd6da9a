#include "core/playback/frame/camera_floor.h"

#include <algorithm>

namespace rigkiln {

Camera keptAbove(Camera camera, float floor) {
    // The sine of the lowest angle at which the eye may look down on a target that lies on the floor.
    constexpr float lowest = 0.02f;
    if (camera.target.y < floor) {
        const glm::vec3 back = camera.axes()[2];
        if (const float height = camera.eye().y - floor; height > lowest * camera.distance) {
            const float distance = height / back.y;
            camera.target += back * (camera.distance - distance);
            camera.distance = distance;
        }
        camera.target.y = floor;
    }
    if (const float sine = lowest - (camera.target.y - floor) / camera.distance; sine > -1) {
        camera.pitch = std::max(camera.pitch, std::asin(sine));
    }
    return camera;
}

} // namespace rigkiln
