// Substeps of garments that fit a workgroup each, with their particles in shared memory. The file that includes this
// one sets MAX_PARTICLES and the size of the group.
shared vec4 sharedPositions[MAX_PARTICLES];
#define WORK allWork
#define POSITION(particle) sharedPositions[particle]
#ifdef HAS_CONTACTS
shared vec4 sharedStarts[MAX_PARTICLES];
#define BEFORE(particle) sharedStarts[particle]
#else
// With no contacts only its own thread reads this, and half the shared memory lets twice the groups run at once.
#define BEFORE(particle) STATE(substepStarts, particle)
#endif
#include "cloth.glsl"

uvec4 phaseAt(uint index) {
    return stepKind > resetStep && index < garment.phaseCount ? table[garment.phasesAt + index] : uvec4(0);
}

// A constraint's rest value, and its particles in pairs.
uvec3 constraintWords(uvec4 phase, uint item) {
    uvec3 words = uvec3(0);
    if (item < phase.z && (phase.x & kindMask) <= facePhase) {
        words.xy = uvec2(constraints[phase.y + item], constraints[phase.y + item + phase.z]);
        words.z = hasWings(phase) ? constraints[phase.y + item + 2u * phase.z] : 0u;
    }
    return words;
}

// Most of a phase's time would be the wait for its words, so they are asked for a phase ahead.
void runSubstep() {
    uint first = gl_LocalInvocationID.x;
    uvec4 phase = phaseAt(0u);
    uvec4 nextPhase = phaseAt(1u);
    uvec3 words = uvec3(0);
    for (uint index = 0u; index < job.phases; ++index) {
        uvec4 phaseAfter = phaseAt(index + 2u);
        uvec3 nextWords = constraintWords(nextPhase, first);
        for (uint item = first; item < phase.z; item += gl_WorkGroupSize.x) {
            uvec3 own = words;
            words = constraintWords(phase, item + gl_WorkGroupSize.x);
            runItem(phase, item, uvec4(own.y & 0xffffu, own.y >> 16, own.z & 0xffffu, own.z >> 16),
                    uintBitsToFloat(own.x));
        }
#ifdef HAS_CONTACTS
        groupMemoryBarrier();
#endif
        barrier();
        phase = nextPhase;
        nextPhase = phaseAfter;
        words = nextWords;
    }
}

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
    for (uint done = 0u; done < job.substeps; ++done) {
        substep = job.firstSubstep + done;
        runSubstep();
    }
    for (uint i = gl_LocalInvocationID.x; i < count; i += gl_WorkGroupSize.x) {
        STATE(positions, i) = POSITION(i);
    }
}
