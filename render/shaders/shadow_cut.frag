#version 440
#extension GL_GOOGLE_include_directive : enable
#define CUT_OUT
// What is translucent covers some of each 2 x 2 texels, which the lookup's filter evens out.
#define CUTOFF_IF_BLENDED dither(ivec2(gl_FragCoord.xy))
#include "common.glsl"
#include "material.glsl"

void main() {
    cutAway();
}
