#version 440
#extension GL_GOOGLE_include_directive : enable

// One phase of a substep, for a garment that is too large for one workgroup.
layout(local_size_x = 64) in;

#define POSITION(particle) STATE(positions, particle)
#define BEFORE(particle) STATE(substepStarts, particle)
#define HAS_CONTACTS
#include "cloth.glsl"

// A job of no substeps begins the step.
void main() {
    chooseGarment(job.firstGarment);
    substep = job.firstSubstep;
    uint item = gl_GlobalInvocationID.x;
    if (item < job.items && job.substeps == 0u) {
        POSITION(item) = beginStep(item);
    } else if (item < job.items) {
        uvec4 phase = table[garment.phasesAt + job.phase];
        uint at = phase.y + item;
        uvec4 members = uvec4(0);
        float rest = 0.0;
        if ((phase.x & kindMask) <= facePhase) {
            rest = uintBitsToFloat(constraints[at]);
            members.xy = uvec2(constraints[at + phase.z], constraints[at + 2u * phase.z]);
        }
        if (hasWings(phase)) {
            members.zw = uvec2(constraints[at + 3u * phase.z], constraints[at + 4u * phase.z]);
        }
        runItem(phase, item, members, rest);
    }
}
