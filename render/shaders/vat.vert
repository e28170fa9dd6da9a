#version 440
#extension GL_GOOGLE_include_directive : enable
#include "common.glsl"
#include "frame.glsl"
#include "vat.glsl"
#include "vertex.glsl"

void main() {
    vec3 posed = position;
    vec3 posedNormal = normal;
    playVat(gl_InstanceIndex, ivec2(lookups.zw), posed, posedNormal);
    emit(posed, posedNormal);
}
