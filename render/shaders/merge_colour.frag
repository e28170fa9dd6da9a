#version 440
#extension GL_GOOGLE_include_directive : enable
#include "merge.glsl"

layout(location = 0) out vec4 result;

void main() {
    mergeDepth();
    result = computed(0);
}
