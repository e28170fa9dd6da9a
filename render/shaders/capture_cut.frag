#version 440
#extension GL_GOOGLE_include_directive : enable
#define CUT_OUT
#include "capture.glsl"
