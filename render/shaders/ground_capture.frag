#version 440
#extension GL_GOOGLE_include_directive : enable
#include "capture_targets.glsl"
#include "ground.glsl"

// The ground has only a shadow to keep.
void main() {
    Hit hit = hitGround();
    mat4 targets = mat4(0);
    targets[2].w = hit.presence > 0.0 ? sunlight(hit.point, vec3(0, 1, 0)) : 1.0;
    keep(targets);
}
