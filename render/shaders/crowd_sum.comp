#version 440
#extension GL_GOOGLE_include_directive : enable
#include "crowd_job.glsl"

// Turns each block's count into the count of all blocks before it. One group handles each class.
layout(local_size_x = 256) in;

layout(std430, binding = 1) buffer Counts {
    uint counts[];
};
layout(std430, binding = 2) buffer Totals {
    uint totals[];
};

shared uint sums[256];

void main() {
    uint lane = gl_LocalInvocationIndex;
    uint blocks = min(blocksInRun(), crowd.blockCount - min(lane * blocksInRun(), crowd.blockCount));
    uint sum = 0u;
    for (uint i = 0u; i < blocks; ++i) {
        sum += counts[countAt(groupIndex(), lane, i)];
    }
    sums[lane] = sum;
    barrier();
    sum = 0u;
    for (uint i = 0u; i < lane; ++i) {
        sum += sums[i];
    }
    for (uint i = 0u; i < blocks; ++i) {
        uint at = countAt(groupIndex(), lane, i);
        uint count = counts[at];
        counts[at] = sum;
        sum += count;
    }
    if (lane == 255u) {
        totals[groupIndex()] = sum;
    }
}
