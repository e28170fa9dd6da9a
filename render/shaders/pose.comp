#version 440
#extension GL_GOOGLE_include_directive : enable
#include "common.glsl"

layout(local_size_x = 256) in;

layout(std140, binding = 0) uniform Job {
    uint vertexCount;
    uint jointCount;
    uint morphCount;
}
job;
layout(std430, binding = 1) readonly buffer Rest {
    float rest[];
}; // All positions, then all normals.
layout(std430, binding = 2) readonly buffer Starts {
    uint starts[];
}; // Into influences, then into morphDeltas.
layout(std430, binding = 3) readonly buffer Influences {
    uvec2 influences[];
}; // Joint, and the weight's bits.
layout(std430, binding = 4) readonly buffer MorphDeltas {
    uint morphDeltas[];
}; // Target, position, normal.
layout(std430, binding = 5) readonly buffer Pose {
    vec4 pose[];
}; // Three rows a joint, then morph weights.
layout(std430, binding = 6) writeonly buffer Positions {
    float positions[];
};
layout(std430, binding = 7) writeonly buffer Normals {
    float normals[];
};

// Rows as columns: multiply with the vector on the left.
mat3x4 jointRows(uint joint) {
    return mat3x4(pose[3u * joint], pose[3u * joint + 1u], pose[3u * joint + 2u]);
}

vec3 morphVector(uint at) {
    return uintBitsToFloat(uvec3(morphDeltas[at], morphDeltas[at + 1u], morphDeltas[at + 2u]));
}

void morph(uint index, inout vec3 position, inout vec3 normal) {
    uint list = job.vertexCount + 1u + index;
    for (uint i = starts[list]; i < starts[list + 1u]; ++i) {
        uint target = morphDeltas[7u * i];
        vec4 weights = pose[3u * job.jointCount + target / 4u];
        position += weights[target % 4u] * morphVector(7u * i + 1u);
        normal += weights[target % 4u] * morphVector(7u * i + 4u);
    }
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= job.vertexCount) {
        return;
    }
    vec3 position = LOAD3(rest, 3u * index);
    vec3 normal = LOAD3(rest, 3u * (job.vertexCount + index));
    if (job.morphCount > 0u) {
        morph(index, position, normal);
    }
    mat3x4 skin = mat3x4(0);
    for (uint i = starts[index]; i < starts[index + 1u]; ++i) {
        skin += uintBitsToFloat(influences[i].y) * jointRows(influences[i].x);
    }
    position = vec4(position, 1) * skin;
    normal = unitOr(vec4(normal, 0) * skin, vec3(0));
    STORE3(positions, 3u * index, position);
    STORE3(normals, 3u * index, normal);
}
