#include "core/assets/cloth/settings.h"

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

Result<> validateCollider(const std::string& mesh, const Collider& collider) {
    const std::string name = collider.joint.empty() ? "in the world" : formatted("on \"{}\"", collider.joint);
    if (!(std::max({glm::length(collider.from), glm::length(collider.to), glm::length(collider.turn)}) <= far)) {
        return fail(R"(cloth "{}": the collider {} must be within {} of the origin)", mesh, name, far);
    }
    if (collider.shape != ColliderShape::Capsule) {
        return collider.from != collider.to ? Result<>()
                                            : fail(R"(cloth "{}": the {} {} needs two different points)", mesh,
                                                   colliderShapes[collider.shape], name);
    }
    if (!(std::min(collider.fromRadius, collider.toRadius) > 0 &&
          std::max(collider.fromRadius, collider.toRadius) <= far)) {
        return fail(R"(cloth "{}": the radius of the collider {} must be above 0, and at most {})", mesh, name, far);
    }
    return {};
}

Result<> validateConditions(const ClothScene& scene, const std::string& clip) {
    constexpr float longestSettle = 60;
    const ClipConditions own = scene.conditionsOf(clip);
    if (!(own.settle >= 0 && own.settle <= longestSettle)) {
        return fail("clip \"{}\" settles for {} seconds; it must be from 0 to {}", clip, own.settle, longestSettle);
    }
    if (!(glm::length(own.wind.value_or(glm::vec3(0))) <= far &&
          glm::length(own.travel.value_or(glm::vec3(0))) <= far)) {
        return fail("the wind and travel of clip \"{}\" must be finite, and at most {}", clip, far);
    }
    std::string earlier = own.after;
    for (std::size_t i = 0; i < scene.clips.size() && !earlier.empty(); ++i) {
        if (earlier == clip) {
            return fail(
                "the cloth of clip \"{}\" would start after itself; one clip of the chain must start on its own", clip);
        }
        earlier = scene.conditionsOf(earlier).after;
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
                                           {"friction", &S::friction, 0, 10},
                                           {"softness", &S::softness, 0, 1},
                                           {"maxStretch", &S::maxStretch, 0, 10},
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
                                                                     {"collisionRounds", &S::collisionRounds, 1, 16},
                                                                     {"layer", &S::layer, 0, 100},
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
        RK_CHECK(validateCollider(settings.mesh, collider));
    }
    for (const BrushStamp& stamp : settings.stamps) {
        if (!(stamp.radius > 0 && stamp.value >= 0 && stamp.value <= 10)) {
            return fail("cloth \"{}\": a brush stroke needs a radius above 0, and a value from 0 to 10", settings.mesh);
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
    if (!(std::abs(scene.floor.value_or(0)) <= far)) {
        return fail("the cloth's floor must be within {} of the origin", far);
    }
    for (const auto& [clip, conditions] : scene.clips) {
        RK_CHECK(validateConditions(scene, clip));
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

} // namespace rigkiln
