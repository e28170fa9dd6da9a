// Plays a compact bake that has only bones, where a whole group of threads draws one instance. Each thread decodes one
// bone into a matrix, so that the vertices need not each decode their own. A bone's slot is a third of its first track.

// The includer's shared array `scratch` holds the matrices: the first value of every slot, then the second, and so on.

// Returns a bone's matrix in one clip. `bone` has its first track, and above that whether it stretches.
mat4x3 boneMatrix(uint bone, uint found, float share) {
    uint clip = found - vatWord(found);
    uvec3 frames = uvec3(clip, found, found + vatWord(clip + 1u));
    uint track = bone & 65535u;
    vec4 q = vatRotation(frames, share, track + 2u);
    mat3 linear = mat3(vatTurn(q, vec3(1, 0, 0)), vatTurn(q, vec3(0, 1, 0)), vatTurn(q, vec3(0, 0, 1)));
    if (bone >> 16u != 0u) {
        vec3 scale = 1.0 + vatBlended(frames, share, track + 3u);
        vec3 shear = vatBlended(frames, share, track + 4u);
        linear *= mat3(scale.x, 0, 0, shear.x, scale.y, 0, shear.y, shear.z, scale.z);
    }
    vec3 translation = vatBlended(frames, share, track + 1u) - linear * vatPivot(clip, track);
    return mat4x3(linear[0], linear[1], linear[2], translation);
}

// Every thread of the group must call this, each with its own slot.
void fillPalette(State state, uint slot, bool isNeeded) {
    uint bone = vatWord(strideOf(state) - paletteSlots + slot);
    mat4x3 sum = mat4x3(0);
    for (uint k = uint(isNeeded && bone != ~0u) * (state.blend > 0.0 ? 2u : 1u); k > 0u; --k) {
        bool second = k == 2u;
        sum += (second ? state.blend : 1.0 - state.blend) * boneMatrix(bone, second ? state.frames.y : state.frames.x,
                                                                       second ? state.fractions.y : state.fractions.x);
    }
    for (uint i = 0u; i < 12u; ++i) {
        scratch[paletteSlots * i + slot] = floatBitsToUint(sum[i / 3u][i % 3u]);
    }
    barrier();
}

vec3 weighted(uint influence, vec3 rest) {
    mat4x3 bone;
    for (uint i = 0u; i < 12u; ++i) {
        bone[i / 3u][i % 3u] = uintBitsToFloat(scratch[paletteSlots * i + (influence & 65535u) / 3u]);
    }
    return float(influence >> 17u) / 32767.0 * (bone * vec4(rest, 1));
}

// Returns a vertex's position in the world.
vec3 playedByPalette(State state, vec3 rest, uint vertex) {
    uint record = strideOf(state) + recordOf(state, vertex);
    vec3 sum = weighted(vatWord(record + 1u), rest);
    for (uint k = vatWord(record) & 255u; k > 1u; --k) {
        sum += weighted(vatWord(record + k), rest);
    }
    return turned(state, sum) * state.scale + state.position;
}
