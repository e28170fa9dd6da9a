// One phase of a substep, for a garment that is too large for one workgroup. The file that includes this one sets WORK
// to the kind of phases that it runs. A software driver steps through every branch, so each kind has a shader of its
// own.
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
    if (WORK == particleWork && item < job.items && job.substeps == 0u) {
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
