#include "core/playback/frame/camera_floor.h"

#include "core/base/maths.h"
#include "core/playback/crowd/terrain.h"

#include <algorithm>

namespace rigkiln {

namespace {

/// How far the eye stays above the floor, as a fraction of its distance from the target.
constexpr float clearance = 0.02f;

/// Finds by bisection where `isClear` starts to hold, on the way from `blocked` to `clear`. It holds at the result.
float firstClear(float blocked, float clear, const auto& isClear) {
    for (int step = 0; step < 24; ++step) {
        const float middle = (blocked + clear) / 2;
        (isClear(middle) ? clear : blocked) = middle;
    }
    return clear;
}

} // namespace

float CameraFloor::heightAt(glm::vec3 point) const {
    return terrain != nullptr ? std::max(terrain->heightAt(fromAbove(point), level), level) : level;
}

Camera keptAbove(Camera camera, const CameraFloor& floor) {
    const auto hasClearEye = [&](float pitch) {
        Camera turned = camera;
        turned.pitch = pitch;
        return !floor.isOver(turned.eye() - glm::vec3(0, clearance * camera.distance, 0));
    };
    if (floor.isOver(camera.target) && hasClearEye(camera.pitch)) {
        const glm::vec3 back = camera.axes()[2];
        const float slide =
            firstClear(0, camera.distance, [&](float by) { return !floor.isOver(camera.target + back * by); });
        camera.target += back * slide;
        camera.distance = std::max(camera.distance - slide, 1e-4f * camera.distance);
    }
    camera.target.y = std::max(camera.target.y, floor.heightAt(camera.target));
    if (!hasClearEye(camera.pitch)) { // Straight above the target, the eye is always clear.
        camera.pitch = firstClear(camera.pitch, pi / 2, hasClearEye);
    }
    return camera;
}

} // namespace rigkiln
