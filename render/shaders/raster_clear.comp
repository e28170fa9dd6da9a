#version 440
#extension GL_GOOGLE_include_directive : enable
#include "groups.glsl"

// Sets every bit of a buffer whose size is whole rows of groups.
layout(local_size_x = 256) in;

layout(std430, binding = 0) buffer Visibility {
    uvec4 visibility[];
};

void main() {
    visibility[groupIndex() * 256u + gl_LocalInvocationIndex] = uvec4(0xffffffffu);
}
