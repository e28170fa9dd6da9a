#version 440
#extension GL_GOOGLE_include_directive : enable
#define VAT
#define MOTION
#include "vertex.glsl"
