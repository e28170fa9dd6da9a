// The floor and the background. Colours are for display, and premultiplied by their alpha.
#include "display.glsl"
#include "fog.glsl"
#include "sky.glsl"
#include "sunlight.glsl"

vec4 background(vec3 ray) {
    vec4 seen = haze(ray);
    if (frame.background == skyBackground) {
        vec3 direction = normalize(ray);
        float aside = distance(direction, frame.toSun);
        vec3 glare = frame.sun * (6.0 - 6.0 * smoothstep(0.012, 0.02, aside) + 0.6 * exp2(-25.0 * aside));
        seen.rgb = mix(seen.rgb, toDisplay(reflectedSky(direction, 0.0) + glare),
                       frame.fogDistance > 0.0 ? smoothstep(0.0, 0.3, direction.y) : 1.0);
    }
    return seen;
}

float gridLines(vec3 ray, float depth) {
    // The cells that one of the picture's pixels spans, from the derivative of the hit with respect to the ray.
    vec2 slope = ray.xz / ray.y;
    vec2 span = (abs(frame.toRay[0].xz - slope * frame.toRay[0].y) / frame.size.x +
                 abs(frame.toRay[1].xz - slope * frame.toRay[1].y) / frame.size.y) *
                (2.0 * float(frame.enlargement) * depth / frame.groundCell);
    vec2 cell = (frame.eye.xz + depth * ray.xz) / frame.groundCell;
    vec2 lines = max(1.0 - abs(cell - roundEven(cell)) / span, 0.0) * max(1.0 - 8.0 * span, 0.0);
    return frame.floorKind == gridFloor ? max(lines.x, lines.y) : 0.0;
}

// What shows where no mesh does. `openness` is the share of the sky's light that reaches the floor.
vec4 surroundings(vec2 place, float openness) {
    vec3 ray = rayAt(place);
    float depth = floorDepth(ray);
    float presence = floorPresence(ray, depth);
    vec4 seen = background(ray);
    if (presence > 0.0) {
        mat2x3 lights = mat2x3(ambient(vec3(0, 1, 0)), frame.sun * frame.toSun.y);
        vec3 light = lights * vec2(openness, sunlight(frame.eye + depth * ray, vec3(0)));
        vec4 ground = vec4(0, 0, 0, 1);
        if (frame.background == transparentBackground || frame.floorKind == shadowsFloor) {
            float kept = (luminance(light) + 1e-6) / (luminance(lights * vec2(1)) + 1e-6);
            presence *= clearness(ray, depth) * (1.0 - pow(min(kept, 1.0), 1.0 / 2.2));
        } else {
            ground = fogged(toDisplay(light * frame.floorColour * (1.0 + 0.4 * gridLines(ray, depth))), ray, depth);
        }
        seen = mix(seen, ground, presence);
    }
    return seen;
}
