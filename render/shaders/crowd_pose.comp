#version 440
#extension GL_GOOGLE_include_directive : enable
#include "skinning.glsl"

// Poses a mesh for each skinned instance of a crowd, into the texture that vat.glsl reads them from.
layout(binding = 6, rgba32f) uniform writeonly highp image2D livePoses;

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= job.vertexCount) {
        return;
    }
    Vertex posed = poseVertex(index);
    uint at = job.firstOutput + gl_WorkGroupID.y * job.outputStride + index;
    imageStore(livePoses, ivec2(at % 2048u * 2u, at / 2048u), vec4(posed[0], 1));
    imageStore(livePoses, ivec2(at % 2048u * 2u + 1u, at / 2048u), vec4(posed[1], 0));
}
