#include "core/documents/project/scene.h"

#include "core/baking/bake/options.h"
#include "core/base/maths.h"

#include <algorithm>

namespace rigkiln {
namespace {

bool isFraction(float value) {
    return value >= 0 && value <= 1;
}

Result<> validate(const std::string& material, const Skin& skin) {
    if (!(skin.radius >= 1e-6f && skin.radius <= 1000)) {
        return fail("material \"{}\" has a skin radius of {}; it must be from 0.000001 to 1000", material, skin.radius);
    }
    if (!std::ranges::all_of(std::array{skin.colour.r, skin.colour.g, skin.colour.b, skin.transmission}, isFraction)) {
        return fail("material \"{}\" has a skin colour or transmission outside 0 to 1", material);
    }
    return {};
}

Result<> validate(const PictureSettings& picture) {
    const glm::ivec2 size = picture.size;
    if (std::min(size.x, size.y) < 1 || std::max(size.x, size.y) > maxPictureSize) {
        return fail("the picture is {} x {}; each side must be from 1 to {}", size.x, size.y, maxPictureSize);
    }
    if (picture.samples != 1 && picture.samples != 4) {
        return fail("the picture has {} samples a pixel; it may have 1 or 4", picture.samples);
    }
    return {};
}

} // namespace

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
    if (const float fps = scene.cache.sourceFps; fps != 0 && !(fps >= 0.01f && fps <= BakeSettings::maxFps)) {
        return fail("the source's rate is {}; it must be from 0.01 to {} frames a second", fps, BakeSettings::maxFps);
    }
    for (const auto& [mesh, choice] : scene.skinning) {
        if (!isFraction(choice.blend)) {
            return fail("mesh \"{}\" has a blend of {}; it must be from 0 to 1", mesh, choice.blend);
        }
    }
    for (const auto& [material, skin] : scene.skinMaterials) {
        RK_CHECK(validate(material, skin));
    }
    if (!scene.cloth.garments.empty() && !scene.crowd.shown && scene.time > ClothScene::longestTime) {
        return fail("the time is {}; cloth is simulated for {} seconds at most", scene.time, ClothScene::longestTime);
    }
    RK_CHECK(validate(scene.picture));
    RK_CHECK(validate(scene.look));
    RK_CHECK(validate(scene.tolerances));
    RK_CHECK(validate(scene.cloth));
    RK_CHECK(validate(scene.crowd));
    return validate(scene.bake);
}

} // namespace rigkiln
