#version 440
#extension GL_GOOGLE_include_directive : enable

// One phase of a step, for a garment that is too large for one workgroup.
layout(local_size_x = 64) in;

#define POSITION(particle) STATE(positions, particle)
#include "cloth.glsl"

// Mirrors Phase in passes/cloth_solver.cpp.
layout(std140, binding = 1) uniform Phase {
    uint garment;
    uint kind; // Begin, predict, solve, finish.
    uint batch;
    uint special; // The first iteration, or the last substep.
}
phase;

void main() {
    chooseGarment(phase.garment);
    uint i = gl_GlobalInvocationID.x;
    if (phase.kind == 2u) {
        uvec4 batch = table[garment.firstBatch + phase.batch];
        if (i < batch.z) {
            solve(batch.x, batch.y + i, phase.special != 0u);
        }
    } else if (i >= garment.particleCount) {
        return;
    } else if (phase.kind == 0u) {
        POSITION(i) = beginStep(i);
    } else if (phase.kind == 1u) {
        predict(i);
    } else {
        finishSubstep(i, phase.special != 0u);
    }
}
