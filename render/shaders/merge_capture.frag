#version 440
#extension GL_GOOGLE_include_directive : enable
#include "capture_targets.glsl"
#include "merge.glsl"

void main() {
    mergeDepth();
    keep(mat4(computed(0), computed(1), computed(2), computed(3)));
}
