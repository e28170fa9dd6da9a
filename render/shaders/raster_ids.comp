#version 440
#extension GL_GOOGLE_include_directive : enable
#include "fragments.glsl"
#include "frame.glsl"
#include "raster_common.glsl"

// Gives each pixel the lowest id of the fragments at its final depth.
layout(local_size_x = 64) in;

layout(std430, binding = 5) buffer Visibility {
    uint visibility[];
};

void main() {
    uint bin = gl_WorkGroupID.x;
    uint count = lastPlaces[bin] + 1u;
    for (uint place = gl_LocalInvocationIndex; place < count; place += 64u) {
        uint at = fragmentAt(bin, place);
        if (visibility[fragments[at]] == fragments[at + 1u]) {
            atomicMin(visibility[pixelCount() + fragments[at]], fragments[at + 2u]);
        }
    }
}
