#version 440
#extension GL_GOOGLE_include_directive : enable
#define SCATTERED
#define CUT_OUT
#include "surface.glsl"
