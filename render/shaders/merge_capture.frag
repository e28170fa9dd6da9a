#version 440
#extension GL_GOOGLE_include_directive : enable
#include "capture_targets.glsl"

// Brings what the compute rasteriser captured into a pass. Where it drew nothing the depth is 1, which fails the test.
layout(binding = 0) uniform highp sampler2D depths;
layout(binding = 1) uniform highp sampler2DArray results;

vec4 computed(int layer) {
    return texelFetch(results, ivec3(gl_FragCoord.xy, layer), 0);
}

void main() {
    gl_FragDepth = texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r;
    keep(mat4(computed(0), computed(1), computed(2), computed(3)));
}
