#include "core/documents/export/export_camera.h"

#include "core/base/maths.h"
#include "core/playback/frame/camera_floor.h"

namespace rigkiln {
namespace {

/// How far from `target` a camera that looks as `fitted` does must stand, to see all that `fitted` sees.
float distanceToCover(const Camera& fitted, glm::vec3 target, float aspect) {
    const glm::vec3 offset = glm::transpose(fitted.axes()) * (fitted.target - target);
    const float aside = std::max(std::abs(offset.x) / aspect, std::abs(offset.y));
    return fitted.distance + offset.z + aside / std::tan(fitted.fieldOfView / 2);
}

/// Gives `camera` the distance that frames the subject, and a target unless there is one.
Camera fittedCamera(const LoadedScene& loaded, Camera camera, std::optional<glm::vec3> target, const Framing& framing) {
    // Between two of twelve sides the subject is under 4% wider, which the margin of each framing covers.
    const int sides = framing.fromAllSides ? 12 : 1;
    const float aspect = loaded.scene().picture.aspect();
    std::vector<Camera> fitted;
    glm::vec3 sum(0);
    for (int side = 0; side < sides; ++side) {
        Camera turned = camera;
        turned.yaw += 2 * pi * static_cast<float>(side) / static_cast<float>(sides);
        sum += fitted.emplace_back(framed(loaded, turned, framing.time, aspect)).target;
    }
    camera.target = target.value_or(sum / static_cast<float>(sides));
    camera.distance = 0.01f * fitted[0].distance; // A target in front of the subject would otherwise give none.
    for (const Camera& own : fitted) {
        camera.distance = std::max(camera.distance, distanceToCover(own, camera.target, aspect));
    }
    return camera;
}

} // namespace

Result<> validate(const CameraSettings& settings) {
    constexpr float furthest = 1e9f;
    if (settings.target && !(glm::length(*settings.target) < furthest)) {
        return fail("the camera's target must be within {:g} of the origin", furthest);
    }
    if (settings.distance && !(*settings.distance >= 1 / furthest && *settings.distance < furthest)) {
        return fail("the camera's distance is {}; it must be above 0 and under {:g}", *settings.distance, furthest);
    }
    if (settings.yaw && !std::isfinite(*settings.yaw)) {
        return fail("the camera's yaw is {}; it must be a number of degrees", *settings.yaw);
    }
    if (settings.pitch && !(std::abs(*settings.pitch) <= 90)) {
        return fail("the camera's pitch is {}; it must be from -90 to 90 degrees", *settings.pitch);
    }
    if (settings.fieldOfView && !(*settings.fieldOfView >= 1 && *settings.fieldOfView <= 170)) {
        return fail("the camera's field of view is {}; it must be from 1 to 170 degrees", *settings.fieldOfView);
    }
    return {};
}

Camera cameraFor(const LoadedScene& loaded, const CameraSettings& settings, const Framing& framing) {
    const auto radiansOr = [](std::optional<float> degrees, float fallback) {
        return degrees ? glm::radians(std::remainder(*degrees, 360.0f)) : fallback;
    };
    const std::optional<Camera>& saved = loaded.scene().camera;
    Camera camera = saved.value_or(defaultCamera(loaded));
    camera.yaw = radiansOr(settings.yaw, camera.yaw);
    camera.pitch = radiansOr(settings.pitch, camera.pitch);
    camera.fieldOfView = radiansOr(settings.fieldOfView, camera.fieldOfView);
    if (!saved) {
        camera = fittedCamera(loaded, camera, settings.target, framing);
    }
    camera.target = settings.target.value_or(camera.target);
    camera.distance = settings.distance.value_or(camera.distance);

    // Only a camera that was asked to look up, or whose place was given, may be under the floor.
    if (!saved && !settings.target && camera.pitch >= 0) {
        const CameraFloor floor{makeFrame(loaded, {.camera = camera}).ground.centre.y, loaded.terrain()};
        if (floor.isOver(camera.eye())) {
            camera = keptAbove(camera, floor);
        }
    }
    return camera;
}

} // namespace rigkiln
