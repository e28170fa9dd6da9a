// The encoding of vertices: a texel holds a vertex's delta from the rest mesh.

const uint vertexEncoding = 0u;

// Adds a vertex's deltas in both clips to its rest value.
vec3 playedByDeltas(State state, highp sampler2DArray deltas, vec3 rest, uint texel) {
    uvec2 at = state.frames + texel;
    uint isOwn = uint(encodingOf(state) == vertexEncoding);
    vec3 delta = vec3(0);
    for (uint k = isOwn * (state.blend > 0.0 ? 2u : 1u); k > 0u; --k) {
        uint first = k == 2u ? at.y : at.x;
        delta += (k == 2u ? state.blend : 1.0 - state.blend) * mix(texelAt(deltas, first).xyz,
                                                                   texelAt(deltas, first + strideOf(state)).xyz,
                                                                   k == 2u ? state.fractions.y : state.fractions.x);
    }
    return rest * float(isOwn) + delta;
}
