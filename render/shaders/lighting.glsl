// Lights a mesh, as docs/rendering.md gives it. With SCATTERED defined, skin takes its light from the skin pass.
#include "diffuse.glsl"
#include "display.glsl"
#include "sky.glsl"
#ifdef SCATTERED
#include "skin.glsl"
#endif

// GGX times its visibility term, times pi.
float ggx(float roughness, float nl, float nv, float nh) {
    float a2 = pow(roughness, 4.0);
    float spread = 1.0 + nh * nh * (a2 - 1.0);
    return 0.5 * a2 / (spread * spread * (nl * sqrt(mix(nv * nv, 1.0, a2)) + nv * sqrt(mix(nl * nl, 1.0, a2))));
}

// How much of the sky a surface reflects. The fit is from Karis, "Physically Based Shading on Mobile", 2014.
vec3 skyReflectance(vec3 f0, float roughness, float nv) {
    float gloss = 1.0 - roughness;
    float rim = 1.04 * (gloss * min(gloss * gloss, exp2(-9.28 * nv)) + mix(0.0425, 0.015, roughness));
    return max(f0 * (mix(1.04, 0.468, roughness) - rim) + (mix(-0.04, -0.018, roughness) + rim), 0.0);
}

// Returns the light that cannot be occluded, and then the sky's. It takes derivatives, so call it before any discard.
mat2x3 radiance() {
    Sunlit sun = sunlit();
    Finish finish = finishOf();
    bool isSkin = material.skin.a >= 0.0;
#ifdef SCATTERED
    if (isSkin) {
        sun.diffuse = texelFetch(skinLight, ivec2(gl_FragCoord.xy), 0).rgb;
    }
#endif
    float roughness = max(finish.roughness, 0.08);
    vec3 f0 = mix(vec3(isSkin ? 1.0 / 36.0 : 0.04), finish.colour, finish.metallic);
    vec3 albedo = finish.colour * (1.0 - finish.metallic);
    vec3 n = sun.normal;
    vec3 v = unitOr(frame.eye - worldPosition, vec3(0));
    vec3 h = unitOr(v + frame.toSun, vec3(0));
    float nl = max(dot(n, frame.toSun), 0.0);
    float nv = clamp(dot(n, v), 1e-3, 1.0);
    float nh = max(dot(n, h), 0.0);

    float lobes = ggx(roughness, nl, nv, nh);
    if (isSkin) {
        lobes = mix(lobes, ggx(0.6 * roughness, nl, nv, nh), 0.15);
    }
    vec3 fresnel = mix(f0, vec3(1), pow(clamp(1.0 - dot(v, h), 1e-6, 1.0), 5.0));
    vec3 mirrored = reflectedSky(reflect(-v, n), roughness) * skyReflectance(f0, roughness, nv);
    return mat2x3(albedo * sun.diffuse + frame.sun * (nl * sun.unshadowed * lobes) * fresnel + finish.glow,
                  (albedo * ambient(n) + mirrored) * finish.occlusion);
}

// Returns a solid surface for display. Its alpha is the share of its light that cannot be occluded.
vec4 lit() {
    mat2x3 light = radiance();
    vec3 both = light[0] + light[1];
    return rounded(vec4(toDisplay(both), luminance(light[0]) / (luminance(both) + 1e-6)));
}
