#version 440
#extension GL_GOOGLE_include_directive : enable
#define DEPTH_ONLY
#include "raster_begin.glsl"
