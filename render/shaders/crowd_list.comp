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

void main() {
    uint lane = gl_LocalInvocationIndex;
    uint index = groupIndex() * blockSize + lane;
    block[lane] = ~0u;
    if (index < crowd.count) {
        block[lane] = classes[index];
    }
    barrier();
    uvec4 own = ownClasses(block[lane]);
    if (own == uvec4(unseen)) {
        return;
    }
    uvec4 before = uvec4(0);
    for (uint i = 0u; i < lane; ++i) {
        before += block[i] >> 24u == block[lane] >> 24u ? uvec4(equal(ownClasses(block[i]), own)) : uvec4(0);
    }
    uvec4 chosen = classesOf(block[lane]);
    for (int view = 0; view < 4; ++view) {
        if (own[view] != unseen) {
            uint place = starts[chosen[view]] + counts[countAt(chosen[view], groupIndex())] + before[view];
            if (place < crowd.listRoom) {
                list[place] = index;
            }
        }
    }
}
