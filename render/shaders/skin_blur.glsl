// Skin scatters by a separable screen-space blur, after Jimenez et al., "Separable Subsurface Scattering",
// 2015. The profile is from Christensen and Burley, "Approximate Reflectance Profiles for Efficient Subsurface
// Scattering", 2015.
//
// Blurs the light on skin along AXIS, with thirteen taps.
#include "frame.glsl"
#include "skin.glsl"

layout(location = 0) out vec4 result;

// The taps' offsets and outer edges, in multiples of the widest channel's scattering distance.
const float offsets[7] = float[](0.0, 0.4, 1.1, 2.1, 3.5, 5.6, 9.0);
const float outerEdges[7] = float[](0.2, 0.75, 1.6, 2.8, 4.55, 7.3, 1e4);

ivec2 centre;
float ownDepth;
float reach;
vec3 gathered = vec3(0);
vec3 total = vec3(0);

// The two texels of a tap are tested apart, since a filtered alpha would be no profile at all.
void gatherTexel(int away, vec3 weight) {
    ivec2 at = clamp(centre + AXIS * away, ivec2(0), ivec2(frame.size) - 1);
    vec4 texel = texelFetch(skinLight, at, 0);
    float keep = clamp(1.0 - abs(texelFetch(skinDepth, at, 0).r - ownDepth) / (4.0 * reach), 0.0, 1.0);
    weight *= texel.a > 0.0 ? keep : 0.0;
    gathered += weight * texel.rgb;
    total += weight;
}

void gatherTap(float pixels, vec3 weight) {
    gatherTexel(int(floor(pixels)), weight * (1.0 - fract(pixels)));
    gatherTexel(int(floor(pixels)) + 1, weight * fract(pixels));
}

void main() {
    centre = ivec2(gl_FragCoord.xy);
    result = texelFetch(skinLight, centre, 0);
    if (result.a == 0.0) {
        return;
    }
    vec3 distances = frame.skinProfiles[int(result.a * 8.0 - 0.5)].rgb;
    ownDepth = texelFetch(skinDepth, centre, 0).r;
    reach = widest(distances);
    float pixels = reach * frame.focalLength / ownDepth;
    if (pixels < 0.5) {
        return;
    }
    // The light that spreads further than the last edge, to one side. The centre tap is taken from both sides.
    vec3 beyond = vec3(0.5);
    for (int tap = 0; tap < 7; ++tap) {
        vec3 third = exp(-outerEdges[tap] * reach / (3.0 * distances));
        vec3 weight = beyond - (third * third * third + 3.0 * third) / 8.0;
        beyond -= weight;
        gatherTap(min(offsets[tap] * pixels, 1e6), weight);
        gatherTap(-min(offsets[tap] * pixels, 1e6), weight);
    }
    result.rgb = gathered / total;
}
