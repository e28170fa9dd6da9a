#version 440
#extension GL_GOOGLE_include_directive : enable
#include "display.glsl"
#include "ground.glsl"

layout(location = 0) out vec4 result;

vec3 ground() {
    Hit hit = hitGround();
    if (hit.presence <= 0.0) {
        return frame.backdrop.rgb;
    }
    // The cells that a pixel spans, from the derivative of the hit with respect to the ray.
    vec2 slope = hit.ray.xz / hit.ray.y;
    vec2 span = (abs(frame.toRay[0].xz - slope * frame.toRay[0].y) / frame.size.x +
                 abs(frame.toRay[1].xz - slope * frame.toRay[1].y) / frame.size.y) *
                (2.0 * hit.reach / frame.groundCell);
    vec2 cell = hit.point.xz / frame.groundCell;
    vec2 lines = max(1.0 - abs(cell - roundEven(cell)) / span, 0.0) * max(1.0 - 4.0 * span, 0.0);
    vec3 light = frame.sky.rgb + frame.sun.rgb * frame.toSun.y * sunlight(hit.point, vec3(0, 1, 0));
    return mix(frame.backdrop.rgb, light * mix(frame.groundColour.rgb, frame.lineColour.rgb, max(lines.x, lines.y)),
               hit.presence);
}

void main() {
    result = toDisplay(ground());
}
