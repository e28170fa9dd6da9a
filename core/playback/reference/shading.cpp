#include "core/playback/reference/shading.h"

#include "core/base/maths.h"
#include "core/base/srgb.h"
#include "core/playback/reference/scattering.h"

namespace rigkiln::reference {
namespace {

float fifthPower(float x) {
    return x * x * (x * x) * x;
}

glm::vec3 ambientFrom(const Lighting& lighting, float up) {
    return glm::mix(lighting.earth, lighting.sky, 0.5f + 0.5f * up);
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

/// Where a pixel's ray meets the ground.
struct GroundHit {
    glm::vec3 ray;
    float distance = 0; ///< The distance to the hit, in lengths of the ray.
    glm::vec3 point{0};
    float presence = 0; ///< The ground's weight, from 1 on the ground to 0 on the backdrop.
};

inline GroundHit hitGround(const Frame& frame, glm::ivec2 pixel) {
    const glm::vec2 device = (glm::vec2(pixel) + 0.5f) * (2.0f / glm::vec2(frame.size)) - 1.0f;
    const glm::mat3& toRay = frame.view.toRay;
    const glm::vec3 ray = toRay[0] * device.x - toRay[1] * device.y + toRay[2];
    const float height = frame.view.eye.y - frame.ground.centre.y;
    if (height <= 0 || ray.y >= 0) {
        return {ray};
    }
    const float distance = height / -ray.y;
    const glm::vec3 point = frame.view.eye + ray * distance;
    return {ray, distance, point,
            1 - glm::smoothstep(0.25f, 1.0f, glm::distance(point, frame.ground.centre) / frame.ground.radius)};
}

} // namespace

float sunlight(const Lighting& lighting, std::span<const float> depths, glm::vec3 position, glm::vec3 normal) {
    constexpr int size = Lighting::shadowSize;
    // Stepping off the surface by more than the filter is wide keeps it from shadowing itself.
    const glm::vec3 lifted = position + (2.5f * normal + lighting.toSun) * lighting.shadowTexel;
    const glm::vec3 clip = transformPoint(lighting.toShadow, lifted);
    const float reach = std::max(std::abs(clip.x), std::abs(clip.y));
    if (!(reach < 0.995f)) {
        return 1;
    }
    // Four bilinear comparisons, half a texel to each side, weigh 3 x 3 texels.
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

glm::vec3 shade(const SurfacePoint& point, const Lighting& lighting, glm::vec3 eye, float sun, glm::vec3 diffuse) {
    const glm::vec3 n = point.normal;
    const glm::vec3 view = unitOr(eye - point.position);
    const glm::vec3 halfway = unitOr(view + lighting.toSun);
    const float roughness = std::max(point.roughness, 0.08f);
    const float toLight = std::max(glm::dot(n, lighting.toSun), 0.0f);
    const float toEye = glm::clamp(glm::dot(n, view), 1e-3f, 1.0f);
    const glm::vec3 albedo = point.colour * (1 - point.metallic);
    const glm::vec3 f0 = glm::mix(glm::vec3(point.skin != nullptr ? 1 / 36.0f : 0.04f), point.colour, point.metallic);

    const glm::vec3 direct = lighting.sun * (toLight * sun);
    diffuse += ambientFrom(lighting, n.y) + lighting.fill * toEye;
    const glm::vec3 fresnel =
        glm::mix(f0, glm::vec3(1), fifthPower(1 - glm::clamp(glm::dot(view, halfway), 0.0f, 1.0f)));
    const auto lobe = [&](float scale) {
        return highlight(scale * roughness, toLight, toEye, std::max(glm::dot(n, halfway), 0.0f));
    };
    const glm::vec3 glint = direct * fresnel * (point.skin != nullptr ? 0.85f * lobe(1) + 0.15f * lobe(0.6f) : lobe(1));
    const glm::vec3 grazing = glm::max(glm::vec3(1 - roughness), f0);
    const glm::vec3 mirrored = (ambientFrom(lighting, glm::reflect(-view, n).y) + lighting.fill * toEye) *
                               glm::mix(f0, grazing, fifthPower(1 - toEye));
    return albedo * diffuse + glint + mirrored + point.emissive;
}

float groundSunlight(const Frame& frame, std::span<const float> shadowDepths, glm::ivec2 pixel) {
    const GroundHit hit = hitGround(frame, pixel);
    return hit.presence > 0 ? sunlight(frame.lighting, shadowDepths, hit.point, {0, 1, 0}) : 1;
}

glm::vec3 shadeGround(const Frame& frame, std::span<const float> shadowDepths, glm::ivec2 pixel) {
    const Ground& ground = frame.ground;
    const glm::vec2 step = 2.0f / glm::vec2(frame.size);
    const auto [ray, distance, hit, presence] = hitGround(frame, pixel);
    if (!(presence > 0)) {
        return ground.backdrop;
    }
    // How far the hit moves for a pixel across and a pixel up, in cells.
    const auto moves = [&](glm::vec3 change) { return glm::abs((change - ray * (change.y / ray.y)) * distance); };
    const glm::vec3 width = (moves(frame.view.toRay[0] * step.x) + moves(frame.view.toRay[1] * step.y)) / ground.cell;
    const glm::vec3 cells = hit / ground.cell;
    const auto line = [&](int axis) {
        const float away = std::abs(cells[axis] - std::nearbyint(cells[axis]));
        // A line is a pixel wide, and fades before the lines crowd into a pattern.
        return std::max(1 - away / width[axis], 0.0f) * std::max(1 - 4 * width[axis], 0.0f);
    };
    const Lighting& lighting = frame.lighting;
    const glm::vec3 light =
        lighting.sky + lighting.sun * (lighting.toSun.y * sunlight(lighting, shadowDepths, hit, {0, 1, 0}));
    return glm::mix(ground.backdrop, light * glm::mix(ground.colour, ground.lineColour, std::max(line(0), line(2))),
                    presence);
}

glm::vec3 toDisplay(glm::vec3 light) {
    constexpr float knee = 0.76f;
    constexpr float desaturation = 0.15f;
    const float minimum = std::min({light.r, light.g, light.b});
    light -= minimum < 0.08f ? minimum - 6.25f * minimum * minimum : 0.04f;
    if (const float peak = std::max({light.r, light.g, light.b}); peak > knee) {
        const float squeezed = 1 - (1 - knee) * (1 - knee) / (peak + 1 - 2 * knee);
        light = glm::mix(glm::vec3(squeezed), light * (squeezed / peak), 1 / (desaturation * (peak - squeezed) + 1));
    }
    return {encode(light.r), encode(light.g), encode(light.b)};
}

} // namespace rigkiln::reference
