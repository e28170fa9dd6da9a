#version 440
#extension GL_GOOGLE_include_directive : enable

#define WORK particleWork
#include "cloth_large.glsl"
