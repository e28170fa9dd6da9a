#version 440
#extension GL_GOOGLE_include_directive : enable
#extension GL_EXT_control_flow_attributes : enable
#define COMPUTED
#define MOTION
#include "common.glsl"
#include "frame.glsl"
#include "material.glsl"
#include "moved.glsl"
#include "raster_shade.glsl"

layout(binding = 1, rgba8) uniform writeonly highp image2D results;

void finish(ivec2 pixel, ivec2 source) {
    imageStore(results, pixel, motionColour());
}
