// The compact encoding. A state's frames are addresses among the words, and its stride is that of the bake's start.
#include "vat_words.glsl"

const uint paletteSlots = 64u; // Mirrors crowd/clip_atlas.cpp.

// Returns the address of a vertex's record, counted from its bake's start.
uint recordOf(State state, uint vertex) {
    return vatWord(strideOf(state) - paletteSlots - 1u - vertex);
}

// Returns a vertex's position and normal, as columns, blended over both clips.
mat2x3 playedByRecord(State state, mat2x3 rest, uint vertex) {
    mat2x3 sum = mat2x3(0);
    vec4 looks = vec4(0);
    for (uint k = uint(encodingOf(state) == compactEncoding) * (state.blend > 0.0 ? 2u : 1u); k > 0u; --k) {
        bool second = k == 2u;
        vec3 position = rest[0];
        vec3 normal = rest[1];
        vec3 tangent = vec3(0);
        uint record = recordOf(state, vertex);
        vec4 look = plainLook;
        vatPlayCompact(strideOf(state), record, second ? state.frames.y : state.frames.x,
                       second ? state.fractions.y : state.fractions.x, position, normal, tangent, look);
        looks += (second ? state.blend : 1.0 - state.blend) * (look - plainLook);
        sum += (second ? state.blend : 1.0 - state.blend) * mat2x3(position, normal);
    }
    playedLook = plainLook + looks;
    return sum;
}
