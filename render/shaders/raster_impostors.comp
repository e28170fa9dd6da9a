#version 440
#extension GL_GOOGLE_include_directive : enable
#define NONE_SKINNED
#define NONE_COMPACT
#include "raster_job.glsl"

// Draws one instance's impostor in each thread.
layout(binding = 20) uniform sampler2D shapes;

void main() {
    uint lane = gl_LocalInvocationIndex;
    uint group = findJob();
    uint slot = job.isReversed != 0u ? job.slotCount - 1u - group : group;
    uint rank = 64u * slot + lane;
    if (group >= job.slotCount || rank >= job.instanceCount) {
        return;
    }
    State state = stateOf(list[job.listAt + rank], 0);
    Card card = cardOf(state, job.centre, job.extent.xy);
    // These are the corners of the card's triangle, which is twice as wide and tall, as the other passes place them.
    vec4 a = frame.viewToClip * vec4(card.corners * vec3(0, 0, 1), 1);
    vec4 b = frame.viewToClip * vec4(card.corners * vec3(0, 2, 1), 1);
    vec4 c = frame.viewToClip * vec4(card.corners * vec3(2, 0, 1), 1);
    ivec2 screen[3] = ivec2[](snapped(a), snapped(b), snapped(c));
    ivec2 down = (screen[1] - screen[0]) / 2;
    ivec2 across = (screen[2] - screen[0]) / 2;
    ivec2 margin = (abs(down) + abs(across)) / 16 + 2; // Perspective moves the middle of an edge.
    ivec2 low = max((screen[0] + min(down, 0) + min(across, 0) - margin + 127) >> 8, 0);
    ivec2 high = min((screen[0] + max(down, 0) + max(across, 0) + margin - 128) >> 8, ivec2(frame.size) - 1);

    float depth = length(job.extent.xy) * state.scale;
    uint id = trianglesPerMeshlet * (job.firstSlot + slot + 1u) + lane;
    for (ivec2 pixel = low; pixel.y <= high.y && low.x <= high.x;
         pixel = pixel.x < high.x ? pixel + ivec2(1, 0) : ivec2(low.x, pixel.y + 1)) {
        vec2 uv = 2.0 * weightsAt(screen, 1.0 / vec3(a.w, b.w, c.w), pixel).zy;
        vec4 shape = texelFetch(shapes, cardTexel(card.tile, uv), 0);
        if (isOnCard(uv) && shape.a > 0.0) {
            vec3 position = card.corners * vec3(uv, 1) + card.towards * (depth * heightAboveCard(shape));
            vec4 clip = frame.viewToClip * vec4(position, 1);
            cover(pixel, clip.z / clip.w, id);
        }
    }
}
