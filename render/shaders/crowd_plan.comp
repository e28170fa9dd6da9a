#version 440
#extension GL_GOOGLE_include_directive : enable
#include "crowd_job.glsl"

// Finds where each class starts in the list, and gives each indirect draw its number of instances.
layout(local_size_x = 64) in;

layout(std430, binding = 1) readonly buffer Totals {
    uint totals[];
};
layout(std430, binding = 2) readonly buffer DrawClasses {
    uint drawClasses[];
};
layout(std430, binding = 3) buffer Starts {
    uint starts[];
};
// Each indirect draw has five words, of which the second is its number of instances.
layout(std430, binding = 4) buffer Draws {
    uint draws[];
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
    if (index < crowd.drawCount) {
        draws[5u * index + 1u] = drawClasses[index] < crowd.classCount ? totals[drawClasses[index]] : 0u;
    }
}
