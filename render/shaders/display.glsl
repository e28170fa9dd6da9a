#ifndef DISPLAY_GLSL
#define DISPLAY_GLSL
#include "frame.glsl"

// The values of ToneMapping in core/playback/frame/look.h.
const int neutralTones = 0, filmicTones = 1;

// Khronos PBR Neutral.
vec3 neutral(vec3 light) {
    float darkest = min(light.r, min(light.g, light.b));
    vec3 colour = light - (darkest < 0.08 ? darkest * (1.0 - 6.25 * darkest) : 0.04);
    float brightest = max(colour.r, max(colour.g, colour.b));
    if (brightest > 0.76) {
        float limited = 1.0 - 0.0576 / (brightest - 0.52);
        float whiteness = 1.0 - 1.0 / (0.15 * (brightest - limited) + 1.0);
        colour = limited * mix(colour / brightest, vec3(1), whiteness);
    }
    return colour;
}

// Exposure, tone mapping, then sRGB.
vec3 toDisplay(vec3 light) {
    vec3 colour = light * frame.exposure;
    if (frame.toneMapping == neutralTones) {
        colour = neutral(colour);
    } else if (frame.toneMapping == filmicTones) {
        colour *= 0.7;
        colour = colour * (2.51 * colour + 0.03) / (colour * (2.43 * colour + 0.59) + 0.14);
    }
    colour = clamp(colour, 0.0, 1.0);
    return mix(1.055 * pow(colour, vec3(1.0 / 2.4)) - 0.055, 12.92 * colour, lessThanEqual(colour, vec3(0.0031308)));
}

// A device's own rounding may be off by a sixteenth of a step.
vec4 rounded(vec4 colour) {
    return roundEven(255.0 * colour) / 255.0;
}

float luminance(vec3 light) {
    return dot(light, vec3(0.2126, 0.7152, 0.0722));
}

#endif
