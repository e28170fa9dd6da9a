#version 440
#extension GL_GOOGLE_include_directive : enable
#include "raster_begin.glsl"
