#version 440
#extension GL_GOOGLE_include_directive : enable
#include "common.glsl"
#include "frame.glsl"
#include "groups.glsl"
#include "raster_common.glsl"
#include "vat.glsl"

// Draws one meshlet of one instance, or 16 dots. It runs twice: first the nearest depth wins each pixel, and then the
// lowest id of those at that depth, so that 32-bit atomics give the same picture in any order.
layout(local_size_x = 64) in;

// Mirrors Job in crowd/compute_rasteriser.cpp.
layout(std140, binding = 1) uniform Job {
    uint firstSlot;
    uint slotCount;
    uint listAt;
    uint instanceCount;
    uint firstMeshlet;
    uint meshletCount;
    uint dots;
    uint findsIds;
    vec2 dotCorner;
    uint cullsBacks;
}
job;
// A rest position, and its texel.
layout(std430, binding = 2) readonly buffer Points {
    uvec4 points[];
};
// Three points in a byte each, then 1 for a double-sided triangle.
layout(std430, binding = 3) readonly buffer Triangles {
    uint triangles[];
};
layout(std430, binding = 4) readonly buffer List {
    uint list[];
};
layout(std430, binding = 5) buffer Visibility {
    uint visibility[];
};

shared ivec2 corners[64];
shared float depths[64];

// Twice the area between an edge and a point.
int edgeAt(ivec2 from, ivec2 to, ivec2 point) {
    ivec2 along = to - from;
    return along.x * (point.y - from.y) - along.y * (point.x - from.x);
}

// A centre on a top or left edge is inside.
int leastOn(ivec2 from, ivec2 to) {
    return to.y < from.y || (to.y == from.y && to.x > from.x) ? 0 : 1;
}

// Edges are 64 pixels at most, so that their products fit.
void rasterise(uint word, uint id) {
    uvec3 which = (uvec3(word) >> uvec3(0, 8, 16)) & 63u;
    ivec2 a = corners[which.x];
    ivec2 b = corners[which.y];
    ivec2 c = corners[which.z];
    ivec2 low = max((min(a, min(b, c)) + 127) >> 8, 0);
    ivec2 high = min((max(a, max(b, c)) - 128) >> 8, ivec2(frame.size) - 1);
    int area = edgeAt(a, b, c); // Negative from the front.
    if (low.x > high.x || low.y > high.y || area == 0 || (area > 0 && job.cullsBacks > word >> 24u)) {
        return;
    }
    if (area < 0) {
        ivec2 other = b;
        b = c;
        c = other;
        which = which.xzy;
    }
    float first = depths[which.x];
    vec2 slopes = (vec2(depths[which.y], depths[which.z]) - first) / float(abs(area));
    ivec3 least = ivec3(leastOn(b, c), leastOn(c, a), leastOn(a, b));
    high = min(high, low + 127);
    for (ivec2 pixel = low; pixel.y <= high.y;
         pixel = pixel.x < high.x ? pixel + ivec2(1, 0) : ivec2(low.x, pixel.y + 1)) {
        ivec2 centre = 256 * pixel + 128;
        ivec3 edges = ivec3(edgeAt(b, c, centre), edgeAt(c, a, centre), edgeAt(a, b, centre));
        float depth = first + dot(vec2(edges.yz), slopes);
        if (all(greaterThanEqual(edges, least)) && depth >= 0.0 && depth < 1.0) {
            uint at = uint(pixel.y) * uint(frame.size.x) + uint(pixel.x);
            uint bits = floatBitsToUint(abs(depth));
            uint held = visibility[at];
            if (job.findsIds != 0u ? bits == held : bits < held) {
                atomicMin(visibility[at + job.findsIds * pixelCount()], job.findsIds != 0u ? id : bits);
            }
        }
    }
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    uint slot = min(groupIndex(), job.slotCount - 1u);
    uint meshlet = job.firstMeshlet + slot % job.meshletCount;
    uint rank = job.dots != 0u ? min(16u * slot + lane / 4u, job.instanceCount - 1u) : slot / job.meshletCount;
    uvec4 point = points[64u * meshlet + lane];
    vec2 corner = job.dotCorner * (vec2(lane & 1u, (lane >> 1u) & 1u) * 2.0 - 1.0);
    vec3 position = playedPosition(stateOf(list[job.listAt + rank], 0), uintBitsToFloat(point.xyz), point.w, corner);
    vec4 clip = frame.viewToClip * vec4(position, 1);
    corners[lane] = snapped(clip);
    depths[lane] = clip.z / clip.w;
    barrier();
    for (uint triangle = lane; triangle < trianglesPerMeshlet && groupIndex() < job.slotCount; triangle += 64u) {
        rasterise(triangles[trianglesPerMeshlet * meshlet + triangle],
                  trianglesPerMeshlet * (job.firstSlot + slot + 1u) + triangle);
    }
}
