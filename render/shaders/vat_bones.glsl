// The encodings of bones, rigid and weighted: a texel holds a bone's translation and scale, or its rotation.

const uint boneEncoding = 1u;

// Moves a point, or with `stream` 1 a direction, by its bones in both clips; see ClipAtlas for where they are.
vec3 playedByBones(State state, uint stream, vec3 rest, uint texel) {
    vec3 sum = vec3(0);
    uint stride = strideOf(state);
    for (uint i = uint(encodingOf(state) == boneEncoding) * (state.blend > 0.0 ? 8u : 4u); i > 0u; --i) {
        bool second = i > 4u;
        uint first = second ? state.frames.y : state.frames.x;
        float fraction = second ? state.fractions.y : state.fractions.x;
        uvec2 halves = uvec2(texelAt(positionDeltas, first).xy);
        uint own = halves.x + (halves.y << 16u) + texel;
        vec4 which = vec4(equal(uvec4(i & 3u), uvec4(0, 1, 2, 3)));
        uint at = first + 1u + uint(dot(texelAt(positionDeltas, own), which));

        vec4 moved = mix(texelAt(positionDeltas, at), texelAt(positionDeltas, at + stride), fraction);
        vec4 from = texelAt(normalDeltas, at);
        vec4 to = texelAt(normalDeltas, at + stride);
        vec4 q = mix(from, dot(from, to) < 0.0 ? -to : to, fraction);
        q *= inversesqrt(max(dot(q, q), 1e-30));
        vec3 point =
            (rest + 2.0 * cross(q.xyz, cross(q.xyz, rest) + q.w * rest)) * moved.w + moved.xyz * float(1u - stream);
        sum += (second ? state.blend : 1.0 - state.blend) * dot(texelAt(normalDeltas, own), which) * point;
    }
    return sum;
}
