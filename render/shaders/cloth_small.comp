#version 440
#extension GL_GOOGLE_include_directive : enable

// Small garments that meet only the floor. Many such groups fit on one core of a device.
layout(local_size_x = 64) in;

#define MAX_PARTICLES 256
#include "cloth_workgroup.glsl"
