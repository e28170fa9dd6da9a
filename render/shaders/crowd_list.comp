#version 440
#extension GL_GOOGLE_include_directive : enable
#include "crowd_job.glsl"

// Lists the instances by class, and within a class by index. No place depends on which thread comes first.
layout(local_size_x = 64) in;

layout(std430, binding = 1) readonly buffer Classes {
    uint classes[];
};
layout(std430, binding = 2) readonly buffer Counts {
    uint counts[];
};
layout(std430, binding = 3) readonly buffer Starts {
    uint starts[];
};
layout(std430, binding = 4) buffer List {
    uint list[];
};

shared uint block[64];

uvec2 halves(uint word) {
    return uvec2(word & 0xffffu, word >> 16u);
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    uint index = groupIndex() * blockSize + lane;
    block[lane] = ~0u;
    if (index < crowd.count) {
        block[lane] = classes[index];
    }
    barrier();
    uvec2 chosen = halves(block[lane]);
    uvec2 before = uvec2(0);
    for (uint i = 0u; i < lane; ++i) {
        before += uvec2(equal(halves(block[i]), chosen));
    }
    for (int eye = 0; eye < 2; ++eye) {
        if (chosen[eye] != noClass) {
            list[starts[chosen[eye]] + counts[chosen[eye] * crowd.blockCount + groupIndex()] + before[eye]] = index;
        }
    }
}
