#version 440
#extension GL_GOOGLE_include_directive : enable
#define IN_COMPUTE
#include "composite.glsl"
