#version 440
#extension GL_GOOGLE_include_directive : enable

// Garments with every kind of contact, in the 32 KiB of shared memory that OpenGL and Direct3D promise.
layout(local_size_x = 128) in;

#define MAX_PARTICLES 1024
#define HAS_CONTACTS
#include "cloth_workgroup.glsl"
