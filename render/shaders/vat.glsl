// Plays an instance of a crowd from the state that crowd_choose.comp left for it.
layout(binding = 7) uniform highp sampler2DArray positionDeltas; // A layer is 1024 x 1024 texels.
layout(binding = 8) uniform highp sampler2DArray normalDeltas;
layout(binding = 11) uniform highp usampler2DArray states; // The states now, and a frame earlier.
layout(binding = 12) uniform highp sampler2D livePoses;    // A position and a normal side by side.

// What a dot's vertices have in place of a texel.
const uint noTexel = 0xffffffu;

// The colour that the last vertex to be played was given, and its radius if it is a sprite's corner.
const vec4 plainLook = vec4(1, 1, 1, 0);
vec4 playedLook;
struct State {
    vec3 position;
    vec2 heading;
    uvec2 frames;   // Where each clip's frame starts among the deltas; if skinned, x is where its pose does.
    vec2 fractions; // The weight of each clip's next frame, from 0 to 1.
    float blend;
    uint stride; // The texels from frame to frame; 0 if skinned. The top three bits hold the encoding.
    uint tint;
    float scale;
};

State stateOf(uint instance, int when) {
    uint perRow = uint(textureSize(states, 0).x) / 3u;
    ivec3 at = ivec3(instance % perRow * 3u, instance / perRow, when);
    vec4 place = uintBitsToFloat(texelFetch(states, at, 0));
    uvec4 clips = texelFetch(states, at + ivec3(1, 0, 0), 0);
    uvec4 more = texelFetch(states, at + ivec3(2, 0, 0), 0);
    // The second clip's fraction has the upper 14 bits of a word, and its weight the other 18.
    return State(place.xyz, uintBitsToFloat(more.xy), clips.xy,
                 vec2(uintBitsToFloat(clips.z), float(clips.w >> 18u) / 16383.0), float(clips.w & 0x3ffffu) / 262143.0,
                 more.z, more.w, place.w);
}

vec3 turned(State state, vec3 v) {
    return vec3(state.heading.x * v.x + state.heading.y * v.z, v.y, state.heading.x * v.z - state.heading.y * v.x);
}

vec4 texelAt(highp sampler2DArray atlas, uint at) {
    return texelFetch(atlas, ivec3(at & 1023u, at >> 10u & 1023u, at >> 20u), 0);
}

// The number of the instance's encoding, which is Encoding::Traits::shader.
uint encodingOf(State state) {
    return state.stride >> 29u;
}

uint strideOf(State state) {
    return state.stride & 0x1fffffffu;
}

// Each encoding has a file, whose function gives zero for an instance of another. It does so by a loop that runs no
// times, and not by a branch, both sides of which a software driver would run.
#include "vat_bones.glsl"
#include "vat_compact.glsl"
#include "vat_vertices.glsl"

// Returns a vertex's position and normal, as columns, in the character's own space.
mat2x3 played(State state, mat2x3 rest, uint texel) {
#ifndef NONE_SKINNED
    if (state.stride == 0u) {
        uint at = state.frames.x + texel;
        ivec2 place = ivec2(at % 2048u * 2u, at / 2048u);
        return mat2x3(texelFetch(livePoses, place, 0).xyz, texelFetch(livePoses, place + ivec2(1, 0), 0).xyz);
    }
#endif
    mat2x3 sum = mat2x3(0);
#ifndef NONE_COMPACT
    sum += playedByRecord(state, rest, texel);
#endif
#ifndef ALL_COMPACT
    sum += mat2x3(playedByDeltas(state, positionDeltas, rest[0], texel) + playedByBones(state, 0u, rest[0], texel),
                  playedByDeltas(state, normalDeltas, rest[1], texel) + playedByBones(state, 1u, rest[1], texel));
#endif
    return sum;
}

// Returns a vertex's position and unit normal, as columns, in the world. `corner` counts only for a dot.
mat2x3 playedVertex(State state, vec3 position, vec3 normal, uint texel, vec2 corner) {
    vec3 aside = frame.facing[0].xyz * corner.x + frame.facing[1].xyz * corner.y;
    vec3 facing = frame.facing[2].xyz;
    playedLook = plainLook;
    if (texel != noTexel) {
        mat2x3 own = played(state, mat2x3(position, normal), texel);
#ifdef KEEPS_SPRITES
        playedLook.w = 0.0;
#endif
        // A sprite's corner is taken back to its centre, and set off from there across the view.
        aside = mat3(frame.facing) * position * playedLook.w;
        position = own[0] - position * playedLook.w;
        facing = playedLook.w > 0.0 ? facing : turned(state, unitOr(own[1], vec3(0)));
    }
    return mat2x3((turned(state, position) + aside) * state.scale + state.position, facing);
}

vec3 playedPosition(State state, vec3 rest, uint texel, vec2 corner) {
    return playedVertex(state, rest, vec3(0), texel, corner)[0];
}

// The tint's alpha sets the mesh's own colours aside, for the view of tiers.
vec3 tinted(State state, vec3 colour) {
    vec4 tint = unpackUnorm4x8(state.tint);
    return mix(colour, vec3(1), tint.a) * tint.rgb;
}
