#include "core/assets/cloth/settings.h"

#include "core/assets/rig/rig.h"

#include <algorithm>
#include <set>

namespace rigkiln {
namespace {

/// A limit that is past any real use, and small enough that no square of a sum of such lengths overflows.
constexpr float far = 1e6f;

template <class T>
Result<> checkRanges(const ClothSettings& settings, std::span<const ClothNumber<T>> numbers) {
    for (const auto& [name, member, minimum, maximum] : numbers) {
        if (!(settings.*member >= minimum && settings.*member <= maximum)) {
            return fail("cloth \"{}\": {} is {}; it must be from {} to {}", settings.mesh, name, settings.*member,
                        minimum, maximum);
        }
    }
    return {};
}

} // namespace

std::span<const ClothNumber<float>> clothFloats() {
    using S = ClothSettings;
    static constexpr auto numbers =
        std::to_array<ClothNumber<float>>({{"damping", &S::damping, -1000, 0},
                                           {"drag", &S::drag, -1000, 0},
                                           {"gust", &S::gust, 0, 10},
                                           {"pull", &S::pull, 0, 1e9f},
                                           {"thickness", &S::thickness, 0, far},
                                           {"margin", &S::margin, 0, far},
                                           {"linearInertia", &S::linearInertia, 0, 1},
                                           {"angularInertia", &S::angularInertia, 0, 1},
                                           {"maxDistanceScale", &S::maxDistanceScale, 0, 1000},
                                           {"teleportDistance", &S::teleportDistance, 0, far},
                                           {"teleportAngle", &S::teleportAngle, 0, 4},
                                           {"stretchCompliance", &S::stretchCompliance, 0, 1e6f},
                                           {"bendCompliance", &S::bendCompliance, 0, 1e6f},
                                           {"maxDistance", &S::maxDistance, 0, far},
                                           {"backstopDistance", &S::backstopDistance, 0, far},
                                           {"backstopRadius", &S::backstopRadius, 0, far},
                                           {"frontstopDistance", &S::frontstopDistance, 0, far},
                                           {"frontstopRadius", &S::frontstopRadius, 0, far},
                                           {"pinShare", &S::pinFraction, 0, 1}});
    return numbers;
}

std::span<const ClothNumber<int>> clothIntegers() {
    using S = ClothSettings;
    static constexpr auto numbers = std::to_array<ClothNumber<int>>({{"substeps", &S::substeps, 1, 32},
                                                                     {"iterations", &S::iterations, 1, 32},
                                                                     {"maxSteps", &S::maxSteps, 0, 1000},
                                                                     {"settleSteps", &S::settleSteps, 0, 600},
                                                                     {"blendSteps", &S::blendSteps, 0, 600},
                                                                     {"particles", &S::particles, 16, 100'000}});
    return numbers;
}

Result<> validate(const ClothSettings& settings) {
    RK_CHECK(checkRanges(settings, clothFloats()));
    RK_CHECK(checkRanges(settings, clothIntegers()));
    for (const auto& [name, vector] : {std::pair{"gravity", settings.gravity}, {"wind", settings.wind}}) {
        if (!(glm::length(vector) <= far)) {
            return fail("cloth \"{}\": {} must be finite, and at most {}", settings.mesh, name, far);
        }
    }
    for (const Collider& collider : settings.colliders.value_or(std::vector<Collider>())) {
        if (!(std::min(collider.fromRadius, collider.toRadius) > 0 &&
              std::max(collider.fromRadius, collider.toRadius) <= far)) {
            return fail(R"(cloth "{}": the radius of the collider on "{}" must be above 0, and at most {})",
                        settings.mesh, collider.joint, far);
        }
    }
    for (const BrushStamp& stamp : settings.stamps) {
        if (!(stamp.radius > 0 && stamp.value >= 0 && stamp.value <= 10)) {
            return fail("cloth \"{}\": a dab needs a radius above 0, and a value from 0 to 10", settings.mesh);
        }
    }
    return {};
}

bool ClothScene::moves(const std::string& mesh) const {
    return std::ranges::any_of(garments, [&](const ClothSettings& garment) {
        return garment.mesh == mesh || std::ranges::contains(garment.followers, mesh);
    });
}

Result<> validate(const ClothScene& scene) {
    if (!(scene.step >= 1 / 2000.0f && scene.step <= 0.25f)) {
        return fail("the cloth step is {}; it must be from 0.0005 to 0.25 seconds", scene.step);
    }
    if (!(scene.preRoll >= 0 && scene.preRoll <= 60)) {
        return fail("the cloth's preRoll is {}; it must be from 0 to 60 seconds", scene.preRoll);
    }
    std::set<std::string> taken;
    for (const ClothSettings& garment : scene.garments) {
        RK_CHECK(validate(garment));
        std::vector<std::string> meshes = garment.followers;
        meshes.push_back(garment.mesh);
        for (const std::string& mesh : meshes) {
            if (!taken.insert(mesh).second) {
                return fail("mesh \"{}\" is in the cloth twice", mesh);
            }
        }
    }
    return {};
}

ClothSettings presetSettings(ClothPreset preset, std::string mesh, float size) {
    ClothSettings settings;
    settings.mesh = std::move(mesh);
    if (preset == ClothPreset::Free) {
        settings.damping = std::log(0.01f);
        settings.colliders.emplace();
        return settings;
    }
    // A garment of over 20 units is in some smaller unit than the metre, or is meant to look as if it were small.
    const float unit = size > largestPlausibleSize ? size : 1;
    settings.gravity *= unit;
    settings.substeps = 4;
    settings.iterations = 2;
    settings.damping = std::log(0.4f);
    settings.drag = std::log(0.6f);
    settings.thickness = 0.006f * size;
    settings.teleportDistance = 0.5f * size;
    settings.teleportAngle = 1.5f;
    settings.settleSteps = 30;
    settings.pins = PinRule::Top;
    if (preset == ClothPreset::Cape) {
        settings.pull = 12;
    } else if (preset == ClothPreset::Skirt) {
        settings.pinFraction = 0.15f;
        settings.pull = 60;
        settings.maxDistance = 0.3f * size;
    } else if (preset == ClothPreset::Hair) {
        settings.pinFraction = 0.3f;
        settings.pull = 150;
        settings.damping = std::log(0.05f);
        settings.bendCompliance = 0.2f;
    } else {
        settings.pins = PinRule::Left;
        settings.pinFraction = 0.02f;
        settings.bendCompliance = 1;
        settings.drag = std::log(0.02f);
        settings.wind = glm::vec3(7, 0, 1) * unit;
        settings.gust = 0.4f;
        settings.colliders.emplace();
    }
    return settings;
}

} // namespace rigkiln
