#version 440
#extension GL_GOOGLE_include_directive : enable
#include "capture_targets.glsl"
#include "frame.glsl"
#include "rays.glsl"
#include "sunlight.glsl"

// The floor has only a shadow to keep.
void main() {
    vec3 ray = rayAt(gl_FragCoord.xy);
    float depth = floorDepth(ray);
    mat4 targets = mat4(0);
    targets[2].w = floorPresence(ray, depth) > 0.0 ? sunlight(frame.eye + depth * ray, vec3(0)) : 1.0;
    keep(targets);
}
