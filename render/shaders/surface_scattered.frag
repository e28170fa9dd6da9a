#version 440
#extension GL_GOOGLE_include_directive : enable
#define SCATTERED
#include "surface.glsl"
