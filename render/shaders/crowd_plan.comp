#version 440
#extension GL_GOOGLE_include_directive : enable
#include "crowd_job.glsl"

// Finds where each class starts in the list.
layout(local_size_x = 64) in;

layout(std430, binding = 1) readonly buffer Totals {
    uint totals[];
};
layout(std430, binding = 2) buffer Starts {
    uint starts[];
};

void main() {
    uint index = groupIndex() * 64u + gl_LocalInvocationIndex;
    if (index < crowd.classCount) {
        uint sum = 0u;
        for (uint i = 0u; i < index; ++i) {
            sum += totals[i];
        }
        starts[index] = sum;
    }
}
