// The buffers of a cloth step, as cloth_layout.glsl lays them out. The file that includes this one says where a
// garment's particles are kept, with POSITION(particle) and BEFORE(particle), which is where the substep began.
#include "cloth_layout.glsl"
#include "common.glsl"

// These two mirror the blocks in render/model/cloth_solver.cpp.
layout(std140, binding = 0) uniform Slot {
    uint inputsAt; // Where this step's inputs start, in vectors.
    uint particleCount;
}
slot;
layout(std140, binding = 1) uniform Job {
    uint firstGarment;
    uint firstSubstep;
    uint substeps;
    uint phases; // Direct3D wants the bound of a loop around a barrier to be uniform, so this is the most of any
                 // garment.
    // These are for cloth_large.glsl, which runs one phase.
    uint items;
    uint phase;
}
job;
layout(std430, binding = 2) readonly buffer Garments {
    GarmentRecord garments[];
};
layout(std430, binding = 3) readonly buffer Table {
    uvec4 table[];
};
layout(std430, binding = 4) readonly buffer Particles {
    uvec4 particles[];
};
layout(std430, binding = 5) readonly buffer Constraints {
    uint constraints[];
};
layout(std430, binding = 6) readonly buffer Inputs {
    vec4 inputs[];
};
layout(std430, binding = 7) buffer State {
    vec4 state[];
};
#ifdef HAS_CONTACTS
layout(std430, binding = 8) coherent buffer Scratch {
    uint scratch[];
};
#else
layout(std430, binding = 8) buffer Scratch {
    uint scratch[];
};
#endif

#define STATE(plane, particle) state[(plane) * slot.particleCount + garment.firstParticle + (particle)]

const float unlimited = 1e15;

GarmentRecord garment;
uint stepKind;
uint substep;
float seconds; // The length of a substep.

vec4 given(uint index) {
    return inputs[slot.inputsAt + garment.inputsAt + index];
}

void chooseGarment(uint index) {
    garment = garments[index];
    stepKind = uint(given(kindSecondsAndFreedom).x);
    seconds = given(kindSecondsAndFreedom).y;
}

uvec4 wordsOf(uint particle, uint index) {
    return particles[particleVectors * (garment.firstParticle + particle) + index];
}

vec4 constantsOf(uint particle, uint index) {
    return uintBitsToFloat(wordsOf(particle, index));
}

// Pinned particles are shared within a batch, so they are never written.
void push(uint particle, vec4 x, vec3 by) {
    if (x.w > 0.0) {
        POSITION(particle) = vec4(x.xyz + x.w * by, x.w);
    }
}

uint anchorOf(uint particle) {
    return wordsOf(particle, anchorDistanceEdgeAndOriginal).x;
}

// How deep a particle may be under a flat surface that its pin is `anchorDepth` under.
float depthHeld(uint particle, float anchorDepth) {
    return max(anchorDepth - 0.5 * constantsOf(particle, anchorDistanceEdgeAndOriginal).y, 0.0);
}

// The move that ends a contact, with as much of the substep's slip taken back as Coulomb's friction allows.
vec3 contactMove(vec3 normal, float depth, vec3 slip) {
    vec3 sideways = slip - dot(slip, normal) * normal;
    return depth * normal - min(garment.friction * depth / max(length(sideways), 1e-12), 1.0) * sideways;
}
