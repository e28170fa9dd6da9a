#version 440
#extension GL_GOOGLE_include_directive : enable
#define KEEPS_SPRITES
#include "common.glsl"
#include "frame.glsl"
#include "vat.glsl"

// Writes one instance's vertices out, with the code that draws them. Its sprites face no viewer.
layout(local_size_x = 256) in;

layout(std140, binding = 1) uniform Job {
    uint vertexCount;
    uint instance;
}
job;
layout(std430, binding = 2) readonly buffer RestPositions {
    float restPositions[];
};
layout(std430, binding = 3) readonly buffer RestNormals {
    float restNormals[];
};
layout(std430, binding = 4) readonly buffer Lookups {
    float lookups[]; // Seven for each vertex, of which the fifth is its texel.
};
layout(std430, binding = 5) buffer Positions {
    float positions[];
};
layout(std430, binding = 6) buffer Normals {
    float normals[];
};

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= job.vertexCount) {
        return;
    }
    State state = stateOf(job.instance, 0);
    mat2x3 own = playedVertex(state, LOAD3(restPositions, 3u * index), LOAD3(restNormals, 3u * index),
                              uint(lookups[7u * index + 4u]), vec4(0));
    STORE3(positions, 3u * index, own[0]);
    STORE3(normals, 3u * index, own[1]);
}
