// Substeps of garments that fit a workgroup each, with their particles in shared memory. The file that includes this
// one sets MAX_PARTICLES and the size of the group.
shared vec4 sharedPositions[MAX_PARTICLES];
shared vec4 sharedStarts[MAX_PARTICLES];
#define POSITION(particle) sharedPositions[particle]
#define BEFORE(particle) sharedStarts[particle]
#include "cloth.glsl"

// A thread keeps the same particles and constraints throughout, so what only they use needs no barrier.
void main() {
    chooseGarment(job.firstGarment + gl_WorkGroupID.x);
    uint count = stepKind == idleStep ? 0u : garment.particleCount;
    for (uint i = gl_LocalInvocationID.x; i < count; i += gl_WorkGroupSize.x) {
        if (job.firstSubstep == 0u) {
            POSITION(i) = beginStep(i);
        } else {
            POSITION(i) = STATE(positions, i);
        }
    }
    uint phases = stepKind > resetStep ? garment.phaseCount : 0u;
    for (uint done = 0u; done < job.substeps; ++done) {
        substep = job.firstSubstep + done;
        for (uint index = 0u; index < job.phases; ++index) {
            uvec4 phase = index < phases ? table[garment.phasesAt + index] : uvec4(0);
            for (uint item = gl_LocalInvocationID.x; item < phase.z; item += gl_WorkGroupSize.x) {
                runItem(phase, item);
            }
#ifdef HAS_CONTACTS
            groupMemoryBarrier();
#endif
            barrier();
        }
    }
    for (uint i = gl_LocalInvocationID.x; i < count; i += gl_WorkGroupSize.x) {
        STATE(positions, i) = POSITION(i);
    }
}
