// Plays an instance of a crowd from the state that crowd_choose.comp left for it.
layout(binding = 7) uniform highp sampler2DArray positionDeltas; // Rows of 1024, and 1024 rows a layer.
layout(binding = 8) uniform highp sampler2DArray normalDeltas;
layout(binding = 11) uniform highp usampler2DArray states; // Now, and a frame earlier.
layout(binding = 12) uniform highp sampler2D livePoses;    // A position and a normal side by side.

// What a dot's vertices have in place of a texel.
const uint noTexel = 0xffffffu;

struct State {
    vec2 position; // x and z.
    vec2 heading;
    uvec2 frames; // Where each clip's frame starts among the deltas; if skinned, x is where its pose does.
    vec2 shares;  // Of the frame after.
    float blend;
    uint stride; // From one frame to the next; 0 if skinned. Its top bit is set where the frames hold bones.
    uint tint;
    float scale;
};

State stateOf(uint instance, int when) {
    uint perRow = uint(textureSize(states, 0).x) / 3u;
    ivec3 at = ivec3(instance % perRow * 3u, instance / perRow, when);
    vec4 place = uintBitsToFloat(texelFetch(states, at, 0));
    uvec4 clips = texelFetch(states, at + ivec3(1, 0, 0), 0);
    uvec4 more = texelFetch(states, at + ivec3(2, 0, 0), 0);
    return State(place.xy, place.zw, clips.xy, uintBitsToFloat(clips.zw), uintBitsToFloat(more.x), more.y, more.z,
                 uintBitsToFloat(more.w));
}

vec3 turned(State state, vec3 v) {
    return vec3(state.heading.x * v.x + state.heading.y * v.z, v.y, state.heading.x * v.z - state.heading.y * v.x);
}

vec4 texelAt(highp sampler2DArray atlas, uint at) {
    return texelFetch(atlas, ivec3(at & 1023u, at >> 10u & 1023u, at >> 20u), 0);
}

// Moves a point, or with `stream` 1 a direction, by its bones in both clips; see ClipAtlas for where they are.
vec3 boned(State state, uint stream, vec3 rest, uint texel) {
    vec3 sum = vec3(0);
    uint stride = state.stride & 0x7fffffffu;
    for (uint i = (state.stride >> 31u) * (state.blend > 0.0 ? 8u : 4u); i > 0u; --i) {
        bool second = i > 4u;
        uint first = second ? state.frames.y : state.frames.x;
        float share = second ? state.shares.y : state.shares.x;
        uvec2 halves = uvec2(texelAt(positionDeltas, first).xy);
        uint own = halves.x + (halves.y << 16u) + texel;
        vec4 which = vec4(equal(uvec4(i & 3u), uvec4(0, 1, 2, 3)));
        uint at = first + 1u + uint(dot(texelAt(positionDeltas, own), which));

        vec4 moved = mix(texelAt(positionDeltas, at), texelAt(positionDeltas, at + stride), share);
        vec4 from = texelAt(normalDeltas, at);
        vec4 to = texelAt(normalDeltas, at + stride);
        vec4 q = mix(from, dot(from, to) < 0.0 ? -to : to, share);
        q *= inversesqrt(max(dot(q, q), 1e-30));
        vec3 point =
            (rest + 2.0 * cross(q.xyz, cross(q.xyz, rest) + q.w * rest)) * moved.w + moved.xyz * float(1u - stream);
        sum += (second ? state.blend : 1.0 - state.blend) * dot(texelAt(normalDeltas, own), which) * point;
    }
    return sum;
}

// `stream` is 0 for a position and 1 for a normal.
vec3 played(State state, highp sampler2DArray deltas, uint stream, vec3 rest, uint texel) {
    uvec2 at = state.frames + texel;
#ifndef NONE_SKINNED
    if (state.stride == 0u) {
        return texelFetch(livePoses, ivec2(at.x % 2048u * 2u + stream, at.x / 2048u), 0).xyz;
    }
#endif
    // Loops and not a branch, both sides of which a software driver would run.
    vec3 delta = vec3(0);
    uint ofVertices = 1u - (state.stride >> 31u);
    for (uint k = ofVertices * (state.blend > 0.0 ? 2u : 1u); k > 0u; --k) {
        uint first = k == 2u ? at.y : at.x;
        delta += (k == 2u ? state.blend : 1.0 - state.blend) * mix(texelAt(deltas, first).xyz,
                                                                   texelAt(deltas, first + state.stride).xyz,
                                                                   k == 2u ? state.shares.y : state.shares.x);
    }
    return rest * float(ofVertices) + delta + boned(state, stream, rest, texel);
}

// `corner` counts only for a dot.
vec3 playedPosition(State state, vec3 rest, uint texel, vec2 corner) {
    vec3 own = rest;
    vec3 aside = frame.facing[0].xyz * corner.x + frame.facing[1].xyz * corner.y;
    if (texel != noTexel) {
        own = played(state, positionDeltas, 0u, rest, texel);
        aside = vec3(0);
    }
    return (turned(state, own) + aside) * state.scale + vec3(state.position.x, 0, state.position.y);
}

vec3 playedNormal(State state, vec3 rest, uint texel) {
    if (texel == noTexel) {
        return frame.facing[2].xyz;
    }
    return turned(state, unitOr(played(state, normalDeltas, 1u, rest, texel), vec3(0)));
}

// The tint's alpha sets the mesh's own colours aside, for the view of tiers.
vec3 tinted(State state, vec3 colour) {
    vec4 tint = unpackUnorm4x8(state.tint);
    return mix(colour, vec3(1), tint.a) * tint.rgb;
}
