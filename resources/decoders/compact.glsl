// Plays Rigkiln's compact mode. This text is the same for every engine, apart from the names of types. It reads the
// texture through vatWord(address), which returns a texel's four bytes with red in the lowest. Texels count along the
// rows from the top left, and all values are in the axes and unit of the mesh's file.

vec3 vatTriple(uint word) {
    return vec3(float(word & 1023u), float((word >> 10u) & 1023u), float((word >> 20u) & 1023u)) - 511.0;
}

// Reads a vector from -1 to 1. Each further word refines the one before.
vec3 vatFraction(uint at, uint depth) {
    vec3 sum = vec3(0.0, 0.0, 0.0);
    float unit = 1.0 / 511.0;
    for (uint i = 0u; i < depth; i++) {
        sum += unit * vatTriple(vatWord(at + i));
        unit *= 1.0 / 1022.0;
    }
    return sum;
}

// Finds a phase, from 0 to 1, in the clip at an address. It returns the address of the frame at or before the phase,
// and "share" is the weight of the next. The phase's cell holds one frame on average, so the search is short.
uint vatFindFrame(uint clip, float phase, out float share) {
    uint count = vatWord(clip);
    uint stride = vatWord(clip + 1u);
    uint first = clip + vatWord(clip + 2u);
    uint cell = min(uint(phase * float(count - 1u)), count - 2u);
    uint low = vatWord(first + cell * stride + 2u);
    uint high = vatWord(first + (cell + 1u) * stride + 2u);
    for (int i = 0; i < 20 && low < high; i++) {
        uint middle = (low + high + 1u) >> 1u;
        bool isReached = uintBitsToFloat(vatWord(first + middle * stride + 1u)) <= phase;
        low = isReached ? middle : low;
        high = isReached ? high : middle - 1u;
    }
    uint found = first + low * stride;
    float start = uintBitsToFloat(vatWord(found + 1u));
    share = clamp((phase - start) / max(uintBitsToFloat(vatWord(found + stride + 1u)) - start, 0.000000000001), 0.0, 1.0);
    return found;
}

// Reads a track in two frames. "frames" has the addresses of the clip and of both frames.
void vatTrack(uvec3 frames, uint track, out vec3 before, out vec3 after) {
    uint centre = vatWord(frames.x + 3u + 2u * track);
    uint place = vatWord(frames.x + 4u + 2u * track);
    float extent = uintBitsToFloat((place >> 22u) << 21u);
    bool isConstant = (place & 2097152u) != 0u;
    uint first = (isConstant ? frames.x : frames.y) + (place & 2097151u);
    uint second = (isConstant ? frames.x : frames.z) + (place & 2097151u);
    // Two words are read even where the track has fewer, so that no read waits for the one before.
    uint depth = centre >> 30u;
    float coarse = depth > 0u ? extent / 511.0 : 0.0;
    float fine = depth > 1u ? coarse / 1022.0 : 0.0;
    vec3 middle = vatTriple(centre) * (extent / 8.0);
    before = middle + coarse * vatTriple(vatWord(first)) + fine * vatTriple(vatWord(first + 1u));
    after = middle + coarse * vatTriple(vatWord(second)) + fine * vatTriple(vatWord(second + 1u));
    for (uint i = 2u; i < depth; i++) {
        before += fine / 1022.0 * vatTriple(vatWord(first + i));
        after += fine / 1022.0 * vatTriple(vatWord(second + i));
    }
}

vec3 vatBlended(uvec3 frames, float share, uint track) {
    vec3 before;
    vec3 after;
    vatTrack(frames, track, before, after);
    return mix(before, after, share);
}

// Reads a vector from -1 to 1 in the half word at "slot" of a frame, which has three digits in base 39.
vec3 vatHalfWord(uint frame, uint slot) {
    uint bits = (vatWord(frame + (slot >> 1u)) >> (16u * (slot & 1u))) & 65535u;
    return vec3(float(bits % 39u), float((bits / 39u) % 39u), float(bits / 1521u)) / 19.0 - 1.0;
}

// Blends a correction's track. One that moves and has the depth 0 takes half a word in each frame.
vec3 vatCorrection(uvec3 frames, float share, uint track) {
    uint place = vatWord(frames.x + 4u + 2u * track);
    bool isHalf = (vatWord(frames.x + 3u + 2u * track) >> 30u) == 0u && (place & 2097152u) == 0u;
    vec3 sum = vatBlended(frames, share, track);
    for (uint left = isHalf ? 1u : 0u; left > 0u; left--) {
        sum += uintBitsToFloat((place >> 22u) << 21u) *
               mix(vatHalfWord(frames.y, place & 2097151u), vatHalfWord(frames.z, place & 2097151u), share);
    }
    return sum;
}

// Turns modified Rodrigues parameters into a quaternion.
vec4 vatQuaternion(vec3 parameters) {
    float factor = 2.0 / (1.0 + dot(parameters, parameters));
    return vec4(factor * parameters, factor - 1.0);
}

// Blends a track of rotations by the shorter way.
vec4 vatRotation(uvec3 frames, float share, uint track) {
    vec3 before;
    vec3 after;
    vatTrack(frames, track, before, after);
    vec4 a = vatQuaternion(before);
    vec4 b = vatQuaternion(after);
    return normalize(a * (1.0 - share) + b * (dot(a, b) < 0.0 ? -share : share));
}

// A bone's pivot is the centre of its first track.
vec3 vatPivot(uint clip, uint bone) {
    return vatTriple(vatWord(clip + 3u + 2u * bone)) * (uintBitsToFloat((vatWord(clip + 4u + 2u * bone) >> 22u) << 21u) / 8.0);
}

vec3 vatTurn(vec4 q, vec3 v) {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

// Applies an upper triangular matrix, given its diagonal and the shears above that.
vec3 vatStretch(vec3 scale, vec3 shear, vec3 v) {
    return scale * v + vec3(shear.x * v.y + shear.y * v.z, shear.z * v.z, 0.0);
}

// Applies that matrix's inverse transpose, scaled so that it equals the matrix where that scales evenly.
vec3 vatStretchNormal(vec3 scale, vec3 shear, vec3 n) {
    vec3 x = vec3(scale.x, 0.0, 0.0);
    vec3 y = vec3(shear.x, scale.y, 0.0);
    vec3 z = vec3(shear.y, shear.z, scale.z);
    float size = sqrt((dot(scale, scale) + dot(shear, shear)) / 3.0 + 0.000000000001);
    return (cross(y, z) * n.x + cross(z, x) * n.y + cross(x, y) * n.z) / (scale.x * scale.y * scale.z < 0.0 ? -size : size);
}

// Reads a triangle's corner or a particle from one frame's block of points. A particle has its radius in place of a normal,
// and then 1 if it is alive. What the frame has no use for lies on its first point, with zeros there.
void vatReadPoint(uint clip, uint block, bool isCorner, uint number, out vec3 place, out vec3 facing, out vec3 colour) {
    uint head = vatWord(block);
    uint depth = (head >> 24u) & 3u;
    bool hasColours = (head & 67108864u) != 0u;
    bool isUsed = number < (head & 16777215u);
    uint entry = isUsed ? number : 0u;
    if (isCorner) {
        // 64 triangles count their points from the word before them.
        uint group = clip + vatWord(block + 1u) + (entry / 192u) * 65u;
        entry = vatWord(group) + ((vatWord(group + 1u + (entry / 3u) % 64u) >> (10u * (entry % 3u))) & 1023u);
    }
    uint words = depth + (isCorner && hasColours ? 2u : 1u);
    uint at = block + 8u + entry * words;
    vec3 centre = vec3(uintBitsToFloat(vatWord(block + 2u)), uintBitsToFloat(vatWord(block + 3u)), uintBitsToFloat(vatWord(block + 4u)));
    place = centre + uintBitsToFloat(vatWord(block + 5u)) * vatFraction(at, depth);

    uint last = vatWord(at + words - 1u);
    vec3 root = vec3(float(last & 255u), float((last >> 8u) & 255u), float((last >> 16u) & 255u)) / 255.0;
    colour = hasColours ? uintBitsToFloat(vatWord(block + 6u)) * root * root : vec3(1.0, 1.0, 1.0);
    uint steps = last >> 24u;
    for (uint i = 0u; i < depth; i++) {
        steps = (steps << 2u) | (vatWord(at + i) >> 30u);
    }
    float radius = uintBitsToFloat(vatWord(block + 7u)) * float(steps) / float((256u << (2u * depth)) - 1u);
    facing = (isCorner ? vatTriple(vatWord(at + depth)) / 511.0 : vec3(radius, min(float(steps), 1.0), 0.0)) * (isUsed ? 1.0 : 0.0);
}

// Moves a vertex of a mesh whose topology changes (kind 1), of a particle (2) or of a sprite (3). "which" has the mesh
// above the number of the corner or the particle.
void vatPlayPoint(uvec3 frames, float share, uint kind, uint which, inout vec3 place, inout vec3 facing, inout vec4 look) {
    uint slot = frames.z - frames.y - 1u - (which >> 24u);
    bool blends = (vatWord(frames.x + vatWord(frames.y + slot)) & 134217728u) != 0u;
    float later = blends ? share : (share > 0.99 ? 1.0 : 0.0);
    vec3 centre = vec3(0.0, 0.0, 0.0);
    vec3 normal = centre;
    vec3 colour = centre;
    for (uint k = 0u; k < 2u; k++) {
        vec3 ownPlace;
        vec3 ownFacing;
        vec3 ownColour;
        vatReadPoint(frames.x, frames.x + vatWord((k == 0u ? frames.y : frames.z) + slot), kind == 1u, which & 16777215u, ownPlace, ownFacing, ownColour);
        float weight = k == 0u ? 1.0 - later : later;
        centre += weight * ownPlace;
        normal += weight * ownFacing;
        colour += weight * ownColour;
    }
    place = kind == 1u ? centre : centre + normal.x * place;
    facing = kind == 1u ? normal : normal.y * facing;
    look = vec4(colour, kind == 3u ? normal.x : 0.0);
}

// Moves a vertex by its morphs, then by its bones, and then adds its own corrections. "page" is the address of the
// texture's first texel, and "record" is the texel that the vertex looks up. "found" and "share" come from
// vatFindFrame. The normal and the tangent are not normalised. Where a cache gives the vertex a colour or makes it a
// sprite's corner, "look" gets that colour, and then the sprite's radius.
void vatPlayCompact(uint page, uint record, uint found, float share, inout vec3 place, inout vec3 facing,
                    inout vec3 along, inout vec4 look) {
    uint clip = found - vatWord(found);
    uvec3 frames = uvec3(clip, found, found + vatWord(clip + 1u));
    uint head = vatWord(page + record);
    uint influences = page + record + 1u;
    uint further = influences + (head & 255u);

    uint depth = (head >> 12u) & 3u;
    uint shapes = (head >> 14u) & 131071u;
    for (uint i = 0u; i < shapes; i++) {
        uint at = page + vatWord(further) + i * (depth + 2u);
        uint shape = vatWord(at);
        uint axis = (shape & 32767u) % 3u;
        vec3 weights = vatBlended(frames, share, (shape & 32767u) / 3u);
        float weight = axis == 0u ? weights.x : (axis == 1u ? weights.y : weights.z);
        place += weight * uintBitsToFloat(((shape >> 16u) & 255u) << 23u) * vatFraction(at + 1u, depth);
        vec3 turn = weight * uintBitsToFloat((shape >> 24u) << 23u) * vatFraction(at + 1u + depth, 1u);
        facing += (shape & 32768u) == 0u ? turn : vec3(0.0, 0.0, 0.0);
        along += (shape & 32768u) == 0u ? vec3(0.0, 0.0, 0.0) : turn;
    }
    further += min(shapes, 1u);

    vec3 newPlace = vec3(0.0, 0.0, 0.0);
    vec3 newFacing = newPlace;
    vec3 newAlong = newPlace;
    for (uint k = 0u; k < (head & 255u); k++) {
        uint influence = vatWord(influences + k);
        uint bone = influence & 65535u;
        vec3 ownPlace = place - vatPivot(clip, bone);
        vec3 ownFacing = facing;
        vec3 ownAlong = along;
        // This runs once or not at all. A software driver would run both sides of a branch.
        for (uint stretches = (influence >> 16u) & 1u; stretches > 0u; stretches--) {
            vec3 scale = 1.0 + vatBlended(frames, share, bone + 3u);
            vec3 shear = vatBlended(frames, share, bone + 4u);
            ownPlace = vatStretch(scale, shear, ownPlace);
            ownFacing = vatStretchNormal(scale, shear, ownFacing);
            ownAlong = vatStretch(scale, shear, ownAlong);
        }
        vec4 q = vatRotation(frames, share, bone + 2u);
        float weight = float(influence >> 17u) / 32767.0;
        float turning = (head & 256u) == 0u ? weight : (k == 0u ? 1.0 : 0.0);
        newPlace += weight * (vatTurn(q, ownPlace) + vatBlended(frames, share, bone + 1u));
        newFacing += turning * vatTurn(q, ownFacing);
        newAlong += turning * vatTurn(q, ownAlong);
    }

    // The three bits say whether the position, the normal and the tangent have a correction.
    for (uint left = (head >> 9u) & 7u; left != 0u; left &= left - 1u) {
        vec3 correction = vatCorrection(frames, share, vatWord(further));
        further++;
        newPlace += (left & 1u) != 0u ? correction : vec3(0.0, 0.0, 0.0);
        newFacing += (left & 3u) == 2u ? correction : vec3(0.0, 0.0, 0.0);
        newAlong += left == 4u ? correction : vec3(0.0, 0.0, 0.0);
    }
    for (uint left = head >> 31u; left > 0u; left--) {
        look = vec4(vatBlended(frames, share, vatWord(further)), 0.0);
    }
    // A record with no bones is that of a point, and has its kind in place of a depth.
    for (uint left = (head & 255u) == 0u ? 1u : 0u; left > 0u; left--) {
        newPlace = place;
        newFacing = facing;
        newAlong = along;
        vatPlayPoint(frames, share, depth, vatWord(influences), newPlace, newFacing, look);
    }
    place = newPlace;
    facing = newFacing;
    along = newAlong;
}
