#include "core/scene/scene.h"

#include "core/base/maths.h"
#include "core/samples/samples.h"
#include "core/scene/project.h"

namespace rigkiln {

Result<Scene> sceneFor(const std::string& source) {
    if (source.starts_with(samplePrefix)) {
        return sampleScene(source);
    }
    const Path file = toPath(source);
    RK_CHECK(checkReadable(file));
    return isProject(file) ? readProject(file) : Scene{.source = toText(absolutePath(file))};
}

Result<> validate(const Scene& scene) {
    constexpr double longestTime = 1e9;
    if (!(scene.time >= 0 && scene.time <= longestTime)) {
        return fail("the time is {}; it must be seconds from the clip's first key, from 0 to {}", scene.time,
                    longestTime);
    }
    if (scene.camera && !(scene.camera->distance > 0)) {
        return fail("the camera's distance is {}; it must be above 0", scene.camera->distance);
    }
    if (scene.camera && !(scene.camera->fieldOfView > 0.001f && scene.camera->fieldOfView < 3)) {
        return fail("the camera's fieldOfView is {}; it must be between 0.001 and 3 radians",
                    scene.camera->fieldOfView);
    }
    RK_CHECK(validate(scene.crowd));
    return validate(scene.bake);
}

} // namespace rigkiln
