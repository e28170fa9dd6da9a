#version 440
#extension GL_GOOGLE_include_directive : enable

// One phase of a substep, for a garment that is too large for one workgroup.
layout(local_size_x = 64) in;

#define POSITION(particle) STATE(positions, particle)
#define BEFORE(particle) STATE(substepStarts, particle)
#define HAS_CONTACTS
#define HAS_WIDE_INDICES
#include "cloth.glsl"

// A job of no substeps begins the step.
void main() {
    chooseGarment(job.firstGarment);
    substep = job.firstSubstep;
    uint item = gl_GlobalInvocationID.x;
    if (item < job.items && job.substeps == 0u) {
        POSITION(item) = beginStep(item);
    } else if (item < job.items) {
        runItem(table[garment.phasesAt + job.phase], item);
    }
}
