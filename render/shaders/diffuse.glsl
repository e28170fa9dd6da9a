// Pre-integrated scattering is after Penner and Borshukov, "Pre-Integrated Skin Shading", GPU Pro 2, 2011,
// with a closed-form fit in place of their lookup table.
//
// The sunlight that a mesh spreads, before its colour. docs/skin.md has the model of skin.
#include "common.glsl"
#include "frame.glsl"
#include "material.glsl"
#include "sunlight.glsl"

// The values of Scattering in core/playback/frame/picture.h.
const int preIntegrated = 1;
const int noScattering = 2;

vec3 mappedNormal(vec3 n) {
    mat2x3 moves = slopes().position;
    vec2 across = slopes().uvs[0].xy;
    vec2 down = slopes().uvs[1].xy;
    // Only directions matter, so the inverse needs no more of its determinant than the sign.
    mat2x3 axes = moves * (mat2(down.y, -across.y, -down.x, across.x) * sign(across.x * down.y - down.x * across.y));
    vec3 tangent = unitOr(axes[0] - n * dot(n, axes[0]), vec3(0));
    vec3 bitangent = -unitOr(axes[1] - n * dot(n, axes[1]), vec3(0));
    vec3 stored = 2.0 * sampleMap(normalMap, 1).xyz - 1.0;
    return unitOr(mat3(tangent, bitangent, n) * vec3(stored.xy * material.normalScale, stored.z), n);
}

vec3 curvedLambert(float c, vec3 k) {
    vec3 cubed = k * k * k;
    vec3 kappa = pow(1.0 + 22.6772 * k * k + 101.349 * cubed, vec3(-1.0 / 6.0));
    vec3 sharp = pow(1.0 + 838.87 * cubed, vec3(-1.0 / 6.0));
    vec3 soft = 1.3081 * k / (1.0 + 3.65743 * k);
    return 0.5 * (kappa * c + sharp * sqrt(c * c + soft * soft) + (1.0 - sharp) * (0.638033 - 0.129496 * sharp));
}

struct Sunlit {
    vec3 normal;
    float unshadowed;
    vec3 diffuse;
    float depth; // The depth along the view, in world units.
};

// Takes derivatives, so call it before any discard.
Sunlit sunlit() {
    float side = slopes().front ? 1.0 : -1.0;
    vec3 smoothNormal = unitOr(worldNormal, vec3(0, 1, 0));
    vec3 n = side * smoothNormal;
    if (material.isImpostor != 0) {
        smoothNormal = n = cardAxes(smoothNormal) * unitOr(2.0 * impostorTexel(normalMap).xyz - 1.0, vec3(0, 0, 1));
        side = 1.0;
    } else if (material.normalUvs != 0) {
        n = side * mappedNormal(smoothNormal);
    }
    vec3 position = surfacePosition();
    float unshadowed = sunlight(position, side * smoothNormal);
    float c = dot(n, frame.toSun);
    vec3 fraction = vec3(max(c, 0.0) * unshadowed);
    if (material.skin.a >= 0.0 && frame.scattering != noScattering) {
        vec4 profile = material.skin;
        vec3 k = profile.rgb * max(tintedColour.w, 0.0);
        if (frame.scattering == preIntegrated) {
            vec3 softened = unshadowed > 0.0 ? pow(vec3(unshadowed), 0.02 / (0.02 + profile.rgb)) : vec3(0);
            fraction = curvedLambert(c, min(k, 10.0)) * softened;
        }
        fraction += profile.a * max(-c, 0.0) * exp(-2.0 / max(k, 0.02));
    }
    return Sunlit(n, unshadowed, frame.sun * fraction, dot(position - frame.eye, frame.toRay[2].xyz));
}
