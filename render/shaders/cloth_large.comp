#version 440
#extension GL_GOOGLE_include_directive : enable

// One phase of a step, for a garment that is too large for one workgroup.
layout(local_size_x = 64) in;

#define POSITION(particle) STATE(positions, particle)
#include "cloth.glsl"

// Mirrors Phase in render/model/cloth_solver.cpp.
layout(std140, binding = 1) uniform Phase {
    uint garment;
    uint kind; // The phase: begin, predict, solve or finish.
    uint batch;
    uint special; // Not 0 in the first iteration, or in the last substep.
}
phase;

void main() {
    chooseGarment(phase.garment);
    uint i = gl_GlobalInvocationID.x;
    if (phase.kind == solvePhase) {
        uvec4 batch = table[garment.firstBatch + phase.batch];
        if (i < batch.z) {
            solve(batch.x, batch.y + i, phase.special != 0u);
        }
    } else if (i >= garment.particleCount) {
        return;
    } else if (phase.kind == beginPhase) {
        POSITION(i) = beginStep(i);
    } else if (phase.kind == predictPhase) {
        predict(i);
    } else {
        finishSubstep(i, phase.special != 0u);
    }
}
