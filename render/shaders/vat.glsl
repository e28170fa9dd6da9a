// Plays an instance of a crowd from the state that crowd_choose.comp left for it.
#include "frame.glsl"
#include "impostor.glsl"
layout(binding = 7) uniform highp sampler2DArray positionDeltas; // A layer is 1024 x 1024 texels.
layout(binding = 8) uniform highp sampler2DArray normalDeltas;
layout(binding = 11) uniform highp usampler2DArray states; // The states now, and a frame earlier.
layout(binding = 12) uniform highp sampler2D livePoses;    // A position and a normal side by side.

// What an impostor's vertices have in place of a texel.
const uint noTexel = 0xffffffu;

// The colour that the last vertex to be played was given, and its radius if it is a sprite's corner.
const vec4 plainLook = vec4(1, 1, 1, 0);
vec4 playedLook;
vec4 playedUvs; // That vertex's UVs, as material.glsl reads them.
struct State {
    vec3 position;
    vec2 heading;
    uvec2 frames;   // Where each clip's frame starts among the deltas; if skinned, x is where its pose does.
    vec2 fractions; // The weight of each clip's next frame, from 0 to 1.
    float blend;
    uint stride; // The texels from frame to frame; 0 if skinned. The top three bits hold the encoding.
    uint tint;   // Three bytes of colour, then an impostor's pose in seven bits, then whether it shows a tier.
    float scale;
    uint index;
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
                 more.z, more.w, place.w, instance);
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

// The card that an instance's impostor is drawn on.
struct Card {
    mat3 corners; // These turn (u, v, 1) into a point of it.
    vec3 towards;
    int tile;
};

Card cardOf(State state, vec3 centre, vec2 extent) {
    centre = turned(state, centre) * state.scale + state.position;
    // Rows of tiny instances would beat against rows of pixels, so each such card is moved by less than a pixel.
    float pixel = distance(centre, frame.eye) / frame.focalLength;
    float radius = length(extent) * state.scale;
    float stir = 1.5 * min(pixel, radius) * smoothstep(0.6, 0.9, pixel / radius);
    centre.xz += stir * (instanceNoise(~state.index - 1u).xy - 0.5);
    mat3 axes = cardAxes(unitOr(frame.viewer.xyz - centre * frame.viewer.w, vec3(0, 0, 1)));
    vec2 level = vec2(dot(axes[2].xz, vec2(state.heading.x, -state.heading.y)), dot(axes[2].xz, state.heading.yx));
    vec2 angles = vec2(atan(level.x, level.y + 1e-12), atan(axes[2].y, length(level) + 1e-12));
    ivec2 view = ivec2(angles * vec2(8, 10) / 3.14159265 + vec2(16, 2) + instanceNoise(state.index).xy);
    int row = clamp(view.y, 0, 7);
    // A device's own sine may be off by 2^-11.
    const float sines[6] = float[](0.0, 0.30901699, 0.58778525, 0.80901699, 0.95105652, 1.0);
    vec3 right = axes[0] * (extent.x * state.scale);
    vec3 up = axes[1] * ((extent.y * sines[5 - abs(row - 2)] + extent.x * sines[abs(row - 2)]) * state.scale);
    return Card(mat3(2.0 * right, -2.0 * up, centre - right + up), axes[2],
                (int(state.tint >> 24u & 127u) * 8 + row) * 16 + (view.x & 15));
}

// Returns a vertex's position and unit normal, as columns, in the world.
mat2x3 playedVertex(State state, vec3 position, vec3 normal, uint texel, vec4 ownUvs) {
    playedLook = plainLook;
    playedUvs = ownUvs;
    mat2x3 posed;
#ifndef NONE_IMPOSTORS
    if (texel == noTexel) {
        Card card = cardOf(state, position, ownUvs.zw);
        playedUvs.zw = vec2(card.tile, length(ownUvs.zw) * state.scale);
        posed = mat2x3(card.corners * vec3(ownUvs.xy, 1), card.towards);
    } else
#endif
    {
        mat2x3 own = played(state, mat2x3(position, normal), texel);
#ifdef KEEPS_SPRITES
        playedLook.w = 0.0;
#endif
        // A sprite's corner is taken back to its centre, and set off from there across the view.
        vec3 corner = position * playedLook.w;
        posed = mat2x3((turned(state, own[0] - corner) + mat3(frame.facing) * corner) * state.scale + state.position,
                       playedLook.w > 0.0 ? frame.facing[2].xyz : turned(state, unitOr(own[1], vec3(0))));
    }
    return posed;
}

vec3 playedPosition(State state, vec3 rest, uint texel, vec4 ownUvs) {
    return playedVertex(state, rest, vec3(0), texel, ownUvs)[0];
}

// A tier's colour sets the mesh's own aside.
vec3 tinted(State state, vec3 colour) {
    return mix(colour, vec3(1), float(state.tint >> 31u)) * unpackUnorm4x8(state.tint).rgb;
}
