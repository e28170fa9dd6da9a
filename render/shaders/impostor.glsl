// The layout of an impostor's maps, as Impostor in core/playback/lod/impostors.h has it.
#ifndef IMPOSTOR_GLSL
#define IMPOSTOR_GLSL
#include "common.glsl"

// The axes of an upright card: right, up, and towards the viewer.
mat3 cardAxes(vec3 towards) {
    vec3 right = unitOr(vec3(towards.z, 0, -towards.x), vec3(1, 0, 0));
    return mat3(right, cross(towards, right), towards);
}

bool isOnCard(vec2 uv) {
    return uv.x >= 0.0 && uv.y >= 0.0 && uv.x < 1.0 && uv.y < 1.0;
}

ivec2 cardTexel(int tile, vec2 uv) {
    return 16 * ivec2(tile & 31, tile >> 5) + clamp(ivec2(16.0 * uv), 0, 15);
}

// The height above the card, from -1 to 1, of a texel of the shape's map that has a surface.
float heightAboveCard(vec4 shape) {
    return (roundEven(255.0 * shape.a) - 128.0) / 127.0;
}

#endif
