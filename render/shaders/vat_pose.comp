#version 440
#extension GL_GOOGLE_include_directive : enable
#include "common.glsl"
#include "frame.glsl"
#include "vat.glsl"

layout(local_size_x = 256) in;

layout(std140, binding = 1) uniform Job {
    uint vertexCount;
    int instance;
}
job;
layout(std430, binding = 2) readonly buffer RestPositions {
    float restPositions[];
};
layout(std430, binding = 3) readonly buffer RestNormals {
    float restNormals[];
};
layout(std430, binding = 4) readonly buffer Lookups {
    vec4 lookups[];
};
layout(std430, binding = 5) writeonly buffer Positions {
    float positions[];
};
layout(std430, binding = 6) writeonly buffer Normals {
    float normals[];
};

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= job.vertexCount) {
        return;
    }
    vec3 position = LOAD3(restPositions, 3u * index);
    vec3 normal = LOAD3(restNormals, 3u * index);
    playVat(job.instance, frame.crowdPhase, ivec2(lookups[index].zw), position, normal);
    STORE3(positions, 3u * index, position);
    STORE3(normals, 3u * index, normal);
}
