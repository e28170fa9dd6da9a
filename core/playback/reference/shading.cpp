#include "core/playback/reference/shading.h"

#include "core/base/maths.h"
#include "core/base/srgb.h"
#include "core/playback/reference/scattering.h"

namespace rigkiln::reference {
namespace {

float fifthPower(float x) {
    return x * x * (x * x) * x;
}

/// Turns a direction from the world into the sky's own axes.
glm::vec3 inSky(const Lighting& lighting, glm::vec3 direction) {
    const glm::vec2 turn = lighting.skyTurn;
    return {turn.x * direction.x - turn.y * direction.z, direction.y, turn.y * direction.x + turn.x * direction.z};
}

glm::vec3 bilinear(const Panorama& level, glm::vec2 place) {
    const glm::vec2 at = place * glm::vec2(level.size) - 0.5f;
    const glm::ivec2 low = glm::floor(at);
    const glm::vec2 fraction = at - glm::vec2(low);
    const auto row = [&](int y) {
        y = std::clamp(y, 0, level.size.y - 1);
        const int last = level.size.x - 1; // The width is a power of two.
        return glm::mix(level.at(low.x & last, y), level.at((low.x + 1) & last, y), fraction.x);
    };
    return glm::mix(row(low.y), row(low.y + 1), fraction.y);
}

/// How much of the sky a surface reflects, as a factor on F0 and a term. The fit is from Karis, "Physically Based
/// Shading on Mobile", 2014.
glm::vec2 reflectance(float roughness, float toEye) {
    const float gloss = 1 - roughness;
    const float grazing = std::min(gloss * gloss, std::exp2(-9.28f * toEye)) * gloss + 0.0425f - 0.0275f * roughness;
    return {1.04f - 0.572f * roughness - 1.04f * grazing, 0.022f * roughness - 0.04f + 1.04f * grazing};
}

/// GGX with height-correlated Smith masking, times pi, without Fresnel.
float highlight(float roughness, float toLight, float toEye, float toHalfway) {
    const float alpha = roughness * roughness;
    const float a2 = alpha * alpha;
    const float peak = toHalfway * toHalfway * (a2 - 1) + 1;
    const float masking =
        toLight * std::sqrt(toEye * toEye * (1 - a2) + a2) + toEye * std::sqrt(toLight * toLight * (1 - a2) + a2);
    return a2 / (peak * peak) * 0.5f / masking;
}

/// Encodes linear light as sRGB from a table, which is exact to a hundredth of a byte.
inline float encode(float light) {
    constexpr int steps = 4096;
    static const auto table = [] {
        std::array<float, steps + 2> made{};
        for (std::size_t i = 0; i < made.size(); ++i) {
            made[i] = linearToSrgb(static_cast<float>(i) / steps);
        }
        return made;
    }();
    const float at = light > 0 ? std::min(light, 1.0f) * steps : 0;
    const auto below = static_cast<int>(at);
    return table[below] + (table[below + 1] - table[below]) * (at - static_cast<float>(below));
}

/// The share of 3 x 3 texels around a place in a map's clip space that lie no nearer to the sun.
float litShare(std::span<const float> depths, glm::vec3 clip) {
    constexpr int size = Lighting::shadowSize;
    const glm::vec2 at = glm::vec2(1 + clip.x, 1 - clip.y) * (0.5f * size);
    const glm::ivec2 middle = at;
    const glm::vec2 fraction = at - glm::vec2(middle);
    const float depth = std::min(clip.z, 1.0f);
    const auto row = [&](int y) {
        const float* texels = &depths[y * size + middle.x - 1];
        return (depth <= texels[0] ? 1 - fraction.x : 0) + (depth <= texels[1] ? 1.0f : 0) +
               (depth <= texels[2] ? fraction.x : 0);
    };
    return (row(middle.y - 1) * (1 - fraction.y) + row(middle.y) + row(middle.y + 1) * fraction.y) / 4;
}

/// Khronos PBR Neutral.
glm::vec3 neutral(glm::vec3 light) {
    constexpr float knee = 0.76f;
    constexpr float desaturation = 0.15f;
    const float minimum = std::min({light.r, light.g, light.b});
    light -= minimum < 0.08f ? minimum - 6.25f * minimum * minimum : 0.04f;
    if (const float peak = std::max({light.r, light.g, light.b}); peak > knee) {
        const float squeezed = 1 - (1 - knee) * (1 - knee) / (peak + 1 - 2 * knee);
        light = glm::mix(glm::vec3(squeezed), light * (squeezed / peak), 1 / (desaturation * (peak - squeezed) + 1));
    }
    return light;
}

/// The fit of the ACES curve from Narkowicz, "ACES Filmic Tone Mapping Curve", 2016.
glm::vec3 filmic(glm::vec3 light) {
    const glm::vec3 x = 0.7f * light;
    return (2.51f * x * x + 0.03f * x) / (2.43f * x * x + 0.59f * x + 0.14f);
}

} // namespace

float sunlight(const Lighting& lighting, const ShadowMaps& maps, glm::vec3 position, glm::vec3 normal) {
    float lit = 0;
    float left = 1; // The weight that no sharper map has taken.
    for (std::size_t i = 0; i < lighting.cascades.size() && left > 0; ++i) {
        // Stepping off the surface by more than the filter is wide keeps it from shadowing itself.
        const glm::vec3 step = 2.5f * normal + glm::dot(normal, normal) * lighting.toSun;
        const glm::vec3 clip =
            transformPoint(lighting.cascades[i].toShadow, position + step * lighting.cascades[i].texel);
        if (const float reach = std::max(std::abs(clip.x), std::abs(clip.y)); reach < 0.99f) {
            const float weight = left * std::min((0.99f - reach) / 0.08f, 1.0f);
            lit += weight * litShare(maps[i], clip);
            left -= weight;
        }
    }
    return lit + left;
}

glm::vec3 diffuseSky(const Lighting& lighting, glm::vec3 normal) {
    const glm::vec3 n = inSky(lighting, normal);
    const std::array terms{
        1.0f, n.x, n.y, n.z, n.x * n.y, n.y * n.z, n.z * n.x, n.x * n.x - n.z * n.z, 3 * n.y * n.y - 1};
    glm::vec3 light(0);
    for (std::size_t i = 0; i < terms.size(); ++i) {
        light += lighting.sky->diffuse[i] * terms[i];
    }
    return glm::max(light, 0.0f) * lighting.skyStrength;
}

glm::vec3 skyTowards(const Lighting& lighting, glm::vec3 direction, float roughness) {
    const glm::vec3 d = inSky(lighting, direction);
    if (!isFinite(d)) {
        return glm::vec3(0);
    }
    const glm::vec2 place(0.5f - std::atan2(d.x, d.z) / (2 * pi), std::acos(std::clamp(d.y, -1.0f, 1.0f)) / pi);
    const float blur = static_cast<float>(lighting.sky->roughestLevel()) - 6 + 6 * std::sqrt(std::min(roughness, 1.0f));
    const float level = roughness > 0 ? std::max(blur, 0.0f) : 0;
    const auto finer = static_cast<std::size_t>(level);
    return lighting.skyStrength * glm::mix(bilinear(lighting.sky->levels[finer], place),
                                           bilinear(lighting.sky->levels[finer + 1], place), glm::fract(level));
}

glm::vec3 diffuseSun(const SurfacePoint& point, const Lighting& lighting, float sun, Scattering scattering) {
    const float cosine = glm::dot(point.normal, lighting.toSun);
    glm::vec3 fraction(std::max(cosine, 0.0f) * sun);
    for (int channel = 0; channel < 3 && point.skin != nullptr && scattering != Scattering::Off; ++channel) {
        const float distance = point.skin->distances()[channel];
        const float k = distance * point.curvature;
        if (scattering == Scattering::PreIntegrated) {
            fraction[channel] = preIntegrated(cosine, std::min(k, 10.0f)) * std::pow(sun, 1 / (1 + distance / 0.02f));
        }
        // A part is taken to be as thick as the sphere of its curvature.
        fraction[channel] += point.skin->transmission * std::exp(-2 / std::max(k, 0.02f)) * std::max(-cosine, 0.0f);
    }
    return lighting.sun * fraction;
}

Radiance shade(const SurfacePoint& point, const Lighting& lighting, glm::vec3 eye, float sun, glm::vec3 diffuse) {
    const glm::vec3 n = point.normal;
    const glm::vec3 view = unitOr(eye - point.position);
    const glm::vec3 halfway = unitOr(view + lighting.toSun);
    const float roughness = std::max(point.roughness, 0.08f);
    const float toLight = std::max(glm::dot(n, lighting.toSun), 0.0f);
    const float toEye = glm::clamp(glm::dot(n, view), 1e-3f, 1.0f);
    const glm::vec3 albedo = point.colour * (1 - point.metallic);
    const glm::vec3 f0 = glm::mix(glm::vec3(point.skin != nullptr ? 1 / 36.0f : 0.04f), point.colour, point.metallic);

    const glm::vec3 direct = lighting.sun * (toLight * sun);
    const glm::vec3 fresnel =
        glm::mix(f0, glm::vec3(1), fifthPower(1 - glm::clamp(glm::dot(view, halfway), 0.0f, 1.0f)));
    const auto lobe = [&](float scale) {
        return highlight(scale * roughness, toLight, toEye, std::max(glm::dot(n, halfway), 0.0f));
    };
    const glm::vec3 glint = direct * fresnel * (point.skin != nullptr ? 0.85f * lobe(1) + 0.15f * lobe(0.6f) : lobe(1));
    const glm::vec2 mirrors = reflectance(roughness, toEye);
    const glm::vec3 mirrored =
        skyTowards(lighting, glm::reflect(-view, n), roughness) * glm::max(f0 * mirrors.x + mirrors.y, 0.0f);
    return {albedo * diffuse + glint + point.emissive, (albedo * diffuseSky(lighting, n) + mirrored) * point.occlusion};
}

glm::vec3 toDisplay(glm::vec3 light, const Look& look) {
    light *= look.exposure == 0 ? 1 : std::exp2(look.exposure);
    if (look.toneMapping != ToneMapping::None) {
        light = look.toneMapping == ToneMapping::Neutral ? neutral(light) : filmic(light);
    }
    return {encode(light.r), encode(light.g), encode(light.b)};
}

} // namespace rigkiln::reference
