#version 440
#extension GL_GOOGLE_include_directive : enable
#define AXIS ivec2(0, 1)
#include "skin_blur.glsl"
