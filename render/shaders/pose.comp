#version 440
#extension GL_GOOGLE_include_directive : enable
#include "skinning.glsl"

// The current positions, then the previous ones.
layout(std430, binding = 6) buffer Positions {
    float positions[];
};
layout(std430, binding = 7) writeonly buffer Normals {
    float normals[];
};

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= job.vertexCount) {
        return;
    }
    if (job.keepPrevious != 0u) {
        vec3 last = LOAD3(positions, 3u * index);
        STORE3(positions, 3u * (job.vertexCount + index), last);
    }
    Vertex posed = poseVertex(index);
    STORE3(positions, 3u * index, posed[0]);
    STORE3(normals, 3u * index, posed[1]);
}
