// What the kernels that find the compute rasteriser's depths share. The nearest depth wins each pixel, and then the
// lowest id of those at that depth, so that 32-bit atomics give the same picture in any order. The ids come from the
// fragments that they keep, or where those do not fit, from running them again.
#include "fragments.glsl"
#include "groups.glsl"
#include "raster_common.glsl"
#include "vat.glsl"

layout(local_size_x = 64) in;

// Mirrors Job in crowd/compute_rasteriser.cpp.
struct Job {
    uint firstSlot;
    uint slotCount;
    uint listAt;
    uint instanceCount;
    uint firstMeshlet;
    uint meshletCount;
    uint impostors;
    uint findsIds;
    vec3 centre;
    uint cullsBacks;
    vec3 extent;
    uint binRoom; // The fragments that a bin holds; 0 keeps none.
    uint cullsHidden;
    uint splitBits;  // Two to this power groups share each slot, and each takes some of its triangles.
    uint isReversed; // Whether the groups take the slots from the last, which is nearer.
    uint firstGroup; // All ones if the job is not used.
};

// A dispatch takes all the tiers of a character, so that the device is not left idle while each one's last groups end.
layout(std140, binding = 1) uniform Jobs {
    Job jobs[16];
};
Job job;

// Sets `job`, and returns this group's place among its groups.
uint findJob() {
    int index = 0;
    for (int i = 1; i < 16; ++i) {
        index += groupIndex() >= jobs[i].firstGroup ? 1 : 0;
    }
    job = jobs[index];
    return groupIndex() - job.firstGroup;
}

layout(std430, binding = 4) readonly buffer List {
    uint list[];
};
layout(std430, binding = 5) buffer Visibility {
    uint visibility[];
};

uint indexOf(ivec2 pixel) {
    return uint(pixel.y) * uint(frame.size.x) + uint(pixel.x);
}

void keep(uint pixel, uint depth, uint id) {
    if (job.binRoom > 0u) {
        uint bin = pixel % binCount;
        uint place = atomicAdd(lastPlaces[bin], 1u) + 1u;
        if (place < job.binRoom) {
            uint at = fragmentAt(bin, place);
            fragments[at] = pixel;
            fragments[at + 1u] = depth;
            fragments[at + 2u] = id;
        }
    }
}

void cover(ivec2 pixel, float depth, uint id) {
    if (depth >= 0.0 && depth < 1.0) {
        uint at = indexOf(pixel);
        uint bits = floatBitsToUint(abs(depth));
        // With no fragments to keep, a thread need not wait for what the pixel holds.
        uint held = job.findsIds + job.binRoom > 0u ? visibility[at] : bits;
        if (job.findsIds != 0u ? bits == held : bits <= held) {
            atomicMin(visibility[at + job.findsIds * pixelCount()], job.findsIds != 0u ? id : bits);
            keep(at, bits, id);
        }
    }
}
