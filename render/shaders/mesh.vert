#version 440
#extension GL_GOOGLE_include_directive : enable
#include "frame.glsl"
#include "vertex.glsl"

void main() {
    emit(position, normal);
}
