// Skin scatters by a separable screen-space blur, after Jimenez et al., "Separable Subsurface Scattering",
// 2015. The profile is from Christensen and Burley, "Approximate Reflectance Profiles for Efficient Subsurface
// Scattering", 2015.
//
// Blurs the light on skin along AXIS, with a tap in each of sixteen strips to either side.
#include "common.glsl"
#include "frame.glsl"
#include "skin.glsl"

layout(location = 0) out vec4 result;

// Where a strip begins, in multiples of the widest channel's scattering distance.
float stripEdge(float strip) {
    return strip * strip * (12.0 / 256.0);
}

void main() {
    ivec2 centre = ivec2(gl_FragCoord.xy);
    result = texelFetch(skinLight, centre, 0);
    vec4 own = texelFetch(skinSpread, centre, 0);
    float reach = max(own.r, max(own.g, own.b));
    float pixels = reach * frame.focalLength / own.w;
    if (result.a == 0.0 || pixels < 0.5) {
        return;
    }
    vec3 total = vec3(1e-4);
    vec3 gathered = result.rgb * total;
    vec3 beyond = vec3(0.5); // The light that spreads further than the last edge, to one side.
    for (int strip = 0; strip < 16; ++strip) {
        vec3 third = exp(-stripEdge(float(strip + 1)) * reach / (3.0 * own.rgb));
        vec3 weight = beyond - (third * third * third + 3.0 * third) / 8.0;
        beyond -= weight;
        // Neighbours take their taps at different places, so that a hard shadow leaves no bands.
        int away = int(min(stripEdge(float(strip) + dither(centre)) * pixels, 1e6) + 0.5);
        for (int side = -1; side <= 1; side += 2) {
            ivec2 at = clamp(centre + AXIS * away * side, ivec2(0), ivec2(frame.size) - 1);
            vec4 texel = texelFetch(skinLight, at, 0);
            float kept = texel.a * max(1.0 - abs(texelFetch(skinSpread, at, 0).w - own.w) / (4.0 * reach), 0.0);
            gathered += kept * weight * texel.rgb;
            total += kept * weight;
        }
    }
    result.rgb = gathered / total;
}
