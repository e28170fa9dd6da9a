#version 440
#extension GL_GOOGLE_include_directive : enable
#extension GL_EXT_control_flow_attributes : enable
#define COMPUTED
#define MOTION
#include "captured.glsl"
#include "raster_shade.glsl"

layout(binding = 1, rgba32f) uniform writeonly highp image2DArray results;

void finish(ivec2 pixel, ivec2 source) {
    mat4 targets = captured(source);
    for (int i = 0; i < 4; ++i) {
        imageStore(results, ivec3(pixel, i), targets[i]);
    }
}
