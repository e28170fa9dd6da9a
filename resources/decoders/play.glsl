// Plays a Rigkiln bake of any mode. This text is the same for every engine, apart from the names of types. Before it,
// the engine's decoder defines these:
//   VAT_MODE   0 for vertices, 1 for rigid bones, 2 for weighted bones, 3 for compact.
//   vatLayout  The lookups' width and rows, the number of bones, and the base 2 logarithm of the textures' width.
//   vatStreams How many of positions, normals and tangents there are; then the first row of the normals in each page.
//   vatMin, vatMax  What a stored position of 0 and of 1 stand for.
//   vatTexel(page, stream, at)  A texel, with rows counted from the top of its file. Page 0 has the clip that is playing,
//              and page 1 the one that is fading out. The streams are positions, normals and tangents; or
//              translations, rotations and weights; or a compact bake's data.

// An address has its page above bit 27.
uint vatWord(uint at) {
    uint bits = uint(vatLayout.w);
    ivec2 place = ivec2(int(at & ((1u << bits) - 1u)), int((at & 268435455u) >> bits));
    uvec4 bytes = uvec4(vatTexel(int(at >> 28u), 0, place) * 255.0 + 0.5);
    return bytes.r | (bytes.g << 8u) | (bytes.b << 16u) | (bytes.a << 24u);
}

//@ compact.glsl

vec3 vatBetween(int page, int stream, ivec2 at, float share) {
    return mix(vatTexel(page, stream, at).xyz, vatTexel(page, stream, at + ivec2(0, int(vatLayout.y))).xyz, share);
}

void vatPlayVertices(int page, ivec2 at, float share, inout vec3 place, inout vec3 facing, inout vec3 along) {
    place += mix(vatMin.xyz, vatMax.xyz, vatBetween(page, 0, at, share));
    if (vatStreams.x > 1.0) {
        facing = vatBetween(page, 1, at + ivec2(0, int(page == 0 ? vatStreams.y : vatStreams.z)), share) * 2.0 - 1.0;
    }
    if (vatStreams.x > 2.0) {
        along = vatBetween(page, 2, at, share) * 2.0 - 1.0;
    }
}

void vatPlayBones(int page, vec4 bones, vec4 weights, int frame, float share, inout vec3 place, inout vec3 facing, inout vec3 along) {
    vec3 newPlace = vec3(0.0, 0.0, 0.0);
    vec3 newFacing = newPlace;
    vec3 newAlong = newPlace;
    for (int k = 0; k < 4 && weights.x > 0.0; k++) {
        ivec2 at = ivec2(int(bones.x), frame);
        vec4 moved = mix(vatTexel(page, 0, at), vatTexel(page, 0, at + ivec2(0, 1)), share);
        vec4 a = vatTexel(page, 1, at);
        vec4 b = vatTexel(page, 1, at + ivec2(0, 1));
        vec4 q = normalize(a * (1.0 - share) + b * (dot(a, b) < 0.0 ? -share : share));
        newPlace += weights.x * (vatTurn(q, place) * moved.w + moved.xyz);
        newFacing += weights.x * moved.w * vatTurn(q, facing);
        newAlong += weights.x * moved.w * vatTurn(q, along);
        bones = bones.yzwx;
        weights = weights.yzwx;
    }
    place = newPlace;
    facing = newFacing;
    along = newAlong;
}

// Poses a vertex in one clip. A clip's "start" is its first frame in its page, or its address if it is compact.
// "play" has: start / 16, rounded down; the rest of that, plus 16 if it loops, plus 32 times the number of its frames
// unless it is compact; the laps played at 0 seconds; and the laps a second.
void vatPlayClip(int page, vec4 play, float seconds, vec2 lookup, inout vec3 place, inout vec3 facing, inout vec3 along, inout vec4 look) {
    uint bits = uint(play.y);
    uint start = uint(play.x) * 16u + (bits & 15u);
    float laps = play.z + play.w * seconds;
    float phase = (bits & 16u) != 0u ? fract(laps) : clamp(laps, 0.0, 1.0);
    ivec2 own = ivec2(lookup * vatLayout.xy);
    float intervals = float(bits >> 5u) - 1.0;
    float before = min(floor(phase * intervals), intervals - 1.0);
    float share = phase * intervals - before;
    int frame = int(start) + int(before);
    if (VAT_MODE == 3) {
        uint first = uint(page) << 28u;
        uint found = vatFindFrame(first + start, phase, share);
        vatPlayCompact(first, uint(own.y * int(vatLayout.x) + own.x), found, share, place, facing, along, look);
    } else if (VAT_MODE == 0) {
        vatPlayVertices(page, own + ivec2(0, frame * int(vatLayout.y)), share, place, facing, along);
    } else {
        vec4 bones = vec4(floor(lookup.x * vatLayout.z + 0.5), 0.0, 0.0, 0.0);
        vec4 weights = vec4(1.0, 0.0, 0.0, 0.0);
        if (VAT_MODE == 2) {
            bones = vatTexel(page, 2, own);
            weights = vatTexel(page, 2, own + ivec2(0, int(vatLayout.y)));
        }
        vatPlayBones(page, bones, weights, frame, share, place, facing, along);
    }
}

// Poses a vertex in the clip "now", as that fades in over the one "before". "fade" has the weight of "now" at 0 seconds,
// and its gain a second. The normal and the tangent come out 1 long, and at right angles. "right" and "up" are the
// view's in the mesh's space, and a sprite lies across them. "colour" is a cache's colour, or else white.
void vatPlayInView(vec4 now, vec4 before, vec2 fade, float seconds, vec2 lookup, vec3 right, vec3 up,
                   inout vec3 place, inout vec3 facing, inout vec3 along, out vec3 colour) {
    colour = vec3(0.0, 0.0, 0.0);
    float weight = clamp(fade.x + fade.y * seconds, 0.0, 1.0);
    vec3 newPlace = vec3(0.0, 0.0, 0.0);
    vec3 newFacing = vec3(0.0, 0.0000000001, 0.0);
    vec3 newAlong = vec3(0.0000000001, 0.0, 0.0000000001);
    for (int page = 0; page < (weight < 1.0 ? 2 : 1); page++) {
        vec3 ownPlace = place;
        vec3 ownFacing = facing;
        vec3 ownAlong = along;
        vec4 look = vec4(1.0, 1.0, 1.0, 0.0);
        vatPlayClip(page, page == 0 ? now : before, seconds, lookup, ownPlace, ownFacing, ownAlong, look);
        ownPlace += look.w * (normalize(right) * place.x + normalize(up) * place.y - place);
        ownFacing = look.w > 0.0 ? normalize(cross(right, up)) : ownFacing;
        float own = page == 0 ? weight : 1.0 - weight;
        newPlace += own * ownPlace;
        newFacing += own * ownFacing;
        newAlong += own * ownAlong;
        colour += own * look.rgb;
    }
    place = newPlace;
    facing = normalize(newFacing);
    along = normalize(newAlong - facing * dot(facing, newAlong) + vec3(0.0, 0.000000000001, 0.0));
}

// Does the same where there is no view, and no use for the colour. Sprites then face along z.
void vatPlay(vec4 now, vec4 before, vec2 fade, float seconds, vec2 lookup, inout vec3 place, inout vec3 facing, inout vec3 along) {
    vec3 colour;
    vatPlayInView(now, before, fade, seconds, lookup, vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0), place, facing, along, colour);
}
