#include "core/playback/frame/sky.h"

#include <mutex>

namespace rigkiln {
namespace {

/// A broad light with a soft rim.
struct Glow {
    glm::vec3 direction;
    float inner; ///< The angle from its centre at which it begins to fade, in degrees.
    float outer; ///< The angle at which it is gone.
    glm::vec3 light;
};

/// A sky as a gradient with some glows. The sun's side is +Z.
struct SkyRecipe {
    glm::vec3 zenith;
    glm::vec3 horizon;
    glm::vec3 ground;
    std::vector<Glow> glows;
    glm::vec3 sun;
    float sunElevation;

    [[nodiscard]] glm::vec3 lightFrom(glm::vec3 direction) const {
        glm::vec3 light = direction.y > 0 ? glm::mix(zenith, horizon, std::exp(-4 * direction.y))
                                          : glm::mix(horizon, ground, glm::smoothstep(0.0f, 0.4f, -direction.y));
        for (const Glow& glow : glows) {
            const float cosine = std::clamp(glm::dot(direction, glm::normalize(glow.direction)), -1.0f, 1.0f);
            const float weight = 1 - glm::smoothstep(glow.inner, glow.outer, glm::degrees(std::acos(cosine)));
            light += glow.light * weight * weight;
        }
        return light;
    }
};

SkyRecipe recipeOf(BuiltInSky which) {
    switch (which) {
    case BuiltInSky::Day:
        return {{0.22f, 0.33f, 0.58f}, {0.62f, 0.72f, 0.84f},
                {0.24f, 0.22f, 0.18f}, {{{0, 0.75f, 0.66f}, 0, 70, {0.6f, 0.52f, 0.36f}}},
                {1.5f, 1.36f, 1.1f},   48};
    case BuiltInSky::Sunset:
        return {{0.2f, 0.28f, 0.48f},
                {0.85f, 0.6f, 0.42f},
                {0.15f, 0.12f, 0.11f},
                {{{0, 0.12f, 1}, 0, 85, {0.85f, 0.38f, 0.1f}}, {{0, 0.18f, 1}, 0, 28, {0.9f, 0.55f, 0.2f}}},
                {2.6f, 1.6f, 0.75f},
                16};
    case BuiltInSky::Overcast:
        return {{0.95f, 0.98f, 1.04f}, {0.6f, 0.62f, 0.66f},
                {0.24f, 0.24f, 0.23f}, {{{0, 0.8f, 0.6f}, 0, 70, glm::vec3(0.35f)}},
                glm::vec3(0.1f),       55};
    case BuiltInSky::Studio:
        break;
    }
    // A softbox fills in beside the key light, and two behind the subject draw its outline.
    return {{0.25f, 0.26f, 0.29f},
            {0.27f, 0.27f, 0.29f},
            {0.16f, 0.15f, 0.15f},
            {{{0, 0.7f, 0.7f}, 12, 30, {1.3f, 1.25f, 1.15f}},
             {{1, 0.3f, 0.1f}, 16, 36, {1.5f, 1.6f, 1.8f}},
             {{0.35f, 0.45f, -1}, 10, 26, {2.6f, 2.8f, 3.2f}},
             {{-1, 0.35f, -0.45f}, 10, 26, {2.2f, 2.1f, 2.0f}}},
            {1.0f, 0.93f, 0.82f},
            47};
}

} // namespace

std::shared_ptr<const Sky> builtInSky(BuiltInSky which) {
    static std::mutex mutex;
    static std::array<std::shared_ptr<const Sky>, builtInSkies.words.size()> skies;
    std::shared_ptr<const Sky>& kept = skies[static_cast<std::size_t>(which)];
    if (const std::scoped_lock lock(mutex); kept) {
        return kept;
    }
    // The lock is not held meanwhile, since a thread that waits for parallel work may take up another caller's.
    const SkyRecipe recipe = recipeOf(which);
    Panorama panorama = Panorama::black({256, 128});
    for (int y = 0; y < panorama.size.y; ++y) {
        for (int x = 0; x < panorama.size.x; ++x) {
            panorama.at(x, y) = recipe.lightFrom(panorama.directionOf(x, y));
        }
    }
    const std::shared_ptr<const Sky> made = makeSky(std::move(panorama), recipe.sun, recipe.sunElevation);
    const std::scoped_lock lock(mutex);
    kept = kept ? kept : made;
    return kept;
}

} // namespace rigkiln
