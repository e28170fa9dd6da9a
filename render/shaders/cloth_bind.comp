#version 440
#extension GL_GOOGLE_include_directive : enable
#include "common.glsl"

// Moves a skinned mesh's streams to where its particles are.
layout(local_size_x = 256) in;

layout(std140, binding = 0) uniform Job {
    vec3 origin;
    float fraction; // The fraction of the way through the cloth's last frame, 0 to 1.
    uint vertexCount;
    uint particleCount;
}
job;
layout(std430, binding = 1) readonly buffer State {
    vec4 state[];
};
// Each binding has three vectors, as VertexBinding in core/assets/cloth/binding.h.
layout(std430, binding = 2) readonly buffer Bindings {
    uvec4 bindings[];
};
layout(std430, binding = 3) buffer Positions {
    float positions[];
};
layout(std430, binding = 4) buffer Normals {
    float normals[];
};

vec3 particle(uint index) {
    return mix(state[2u * job.particleCount + index].xyz, state[index].xyz, job.fraction);
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= job.vertexCount) {
        return;
    }
    uvec4 triangle = bindings[3u * index];
    vec3 a = particle(triangle.x);
    vec3 ab = particle(triangle.y) - a;
    vec3 ac = particle(triangle.z) - a;
    vec3 n = unitOr(cross(ab, ac), vec3(0));
    vec3 t = unitOr(ab, vec3(0));
    mat3 axes = n == vec3(0) ? mat3(1) : mat3(t, cross(n, t), n);
    vec3 place = a + mat3(ab, ac, axes[2]) * uintBitsToFloat(bindings[3u * index + 1u].xyz);
    float follow = uintBitsToFloat(triangle.w);
    vec3 position = mix(LOAD3(positions, 3u * index), place + job.origin, follow);
    vec3 normal =
        unitOr(mix(LOAD3(normals, 3u * index), axes * uintBitsToFloat(bindings[3u * index + 2u].xyz), follow), vec3(0));
    STORE3(positions, 3u * index, position);
    STORE3(normals, 3u * index, normal);
}
