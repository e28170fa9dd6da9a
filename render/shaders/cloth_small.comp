#version 440
#extension GL_GOOGLE_include_directive : enable

// A whole step of every garment that fits: one workgroup each, with the positions in shared memory.
layout(local_size_x = 128) in;

shared vec4 kept[1024]; // 16 KiB, which every device has.
#define POSITION(particle) kept[particle]
#include "cloth.glsl"

#define FOR_MINE(index, count) for (uint index = gl_LocalInvocationID.x; index < (count); index += gl_WorkGroupSize.x)

void synchronise() {
    memoryBarrierShared();
    barrier();
}

// A thread keeps the same particles and constraints throughout, so only the positions need a barrier.
void main() {
    chooseGarment(gl_WorkGroupID.x);
    uint count = garment.large || garment.kind == idleStep ? 0u : garment.particleCount;
    FOR_MINE(i, count) {
        kept[i] = beginStep(i);
    }
    for (uint substep = 0u; substep < job.substeps; ++substep) {
        uint moving = garment.kind != resetStep && substep < garment.substeps ? count : 0u;
        FOR_MINE(i, moving) {
            predict(i);
        }
        synchronise();
        for (uint iteration = 0u; iteration < job.iterations; ++iteration) {
            for (uint index = 0u; index < job.batches; ++index) {
                bool due = moving > 0u && iteration < garment.iterations && index < garment.batchCount;
                uvec4 batch = due ? table[garment.firstBatch + index] : uvec4(0);
                // Microsoft's compiler refuses the barrier below if this loop's bound comes from a buffer.
                for (uint first = 0u; first < job.constraints; first += gl_WorkGroupSize.x) {
                    uint i = first + gl_LocalInvocationID.x;
                    if (i < batch.z) {
                        solve(batch.x, batch.y + i, iteration == 0u);
                    }
                }
                synchronise();
            }
        }
        FOR_MINE(i, moving) {
            finishSubstep(i, substep + 1u == garment.substeps);
        }
    }
    FOR_MINE(i, count) {
        STATE(positions, i) = kept[i];
    }
}
