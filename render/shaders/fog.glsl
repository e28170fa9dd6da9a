// Colours here are for display, and premultiplied by their alpha.
#include "display.glsl"
#include "rays.glsl"
#include "sky.glsl"

float clearness(vec3 ray, float depth) {
    return frame.fogDistance > 0.0 ? exp2(-depth * length(ray) / frame.fogDistance) : 1.0;
}

// What fog turns everything into.
vec4 haze(vec3 ray) {
    if (frame.background == skyBackground) {
        return vec4(toDisplay(reflectedSky(normalize(vec3(ray.x, 0.1 * length(ray), ray.z)), 0.4)), 1);
    }
    return frame.background == transparentBackground ? vec4(0) : vec4(frame.backgroundColour, 1);
}

vec4 fogged(vec3 colour, vec3 ray, float depth) {
    vec4 seen = vec4(colour, 1);
    if (frame.fogDistance > 0.0) {
        seen = mix(haze(ray), seen, clearness(ray, depth));
    }
    return seen;
}
