#version 440
#extension GL_GOOGLE_include_directive : enable
#include "display.glsl"
#include "frame.glsl"
#include "sunlight.glsl"

layout(location = 0) out vec4 result;

vec3 ground() {
    vec2 pixel = 2.0 / frame.size;
    mat3 toRay = mat3(frame.toRay);
    vec3 ray = toRay * vec3(gl_FragCoord.x * pixel.x - 1.0, 1.0 - gl_FragCoord.y * pixel.y, 1);
    float height = frame.eye.y - frame.groundCentre.y;
    if (height <= 0.0 || ray.y >= 0.0) {
        return frame.backdrop.rgb;
    }
    float t = -height / ray.y;
    vec3 hit = frame.eye + t * ray;
    float presence = 1.0 - smoothstep(0.25, 1.0, distance(hit, frame.groundCentre) / frame.groundRadius);
    if (presence <= 0.0) {
        return frame.backdrop.rgb;
    }
    // The cells that a pixel spans, from the derivative of the hit with respect to the ray.
    vec2 span = (abs(toRay[0].xz - ray.xz * (toRay[0].y / ray.y)) * pixel.x +
                 abs(toRay[1].xz - ray.xz * (toRay[1].y / ray.y)) * pixel.y) *
                (t / frame.groundCell);
    vec2 cell = hit.xz / frame.groundCell;
    vec2 lines = max(1.0 - abs(cell - roundEven(cell)) / span, 0.0) * max(1.0 - 4.0 * span, 0.0);
    vec3 light = frame.sky.rgb + frame.sun.rgb * frame.toSun.y * sunlight(hit, vec3(0, 1, 0));
    return mix(frame.backdrop.rgb, light * mix(frame.groundColour.rgb, frame.lineColour.rgb, max(lines.x, lines.y)),
               presence);
}

void main() {
    result = toDisplay(ground());
}
