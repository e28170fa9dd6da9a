// Khronos PBR Neutral tone mapping, then sRGB.
vec4 toDisplay(vec3 light) {
    float darkest = min(light.r, min(light.g, light.b));
    vec3 colour = light - (darkest < 0.08 ? darkest * (1.0 - 6.25 * darkest) : 0.04);
    float brightest = max(colour.r, max(colour.g, colour.b));
    if (brightest > 0.76) {
        float limited = 1.0 - 0.0576 / (brightest - 0.52);
        float whiteness = 1.0 - 1.0 / (0.15 * (brightest - limited) + 1.0);
        colour = limited * mix(colour / brightest, vec3(1), whiteness);
    }
    colour = clamp(colour, 0.0, 1.0);
    colour = mix(1.055 * pow(colour, vec3(1.0 / 2.4)) - 0.055, 12.92 * colour, lessThanEqual(colour, vec3(0.0031308)));
    return vec4(roundEven(255.0 * colour) / 255.0, 1); // A device's own rounding may be off by a sixteenth of a step.
}
