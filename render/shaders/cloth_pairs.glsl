// Contacts of cloth with cloth: corners against triangles, and edges against edges. Include it after
// cloth_colliders.glsl.
//
// Two triangles have fifteen pairs. The first three are the first one's corners against the second, the next three are
// the reverse, and the last nine are their edges.

// Moves are summed as integers, in this many parts of the gap, so that the order of the threads does not matter.
const float fixedPointOne = 262144.0;

uvec4 triangleAt(uint index) {
    return table[garment.trianglesAt + index];
}

// A node's first child, the number of its children, and the node that a search goes on to.
uvec4 nodeAt(uint index) {
    return table[garment.trianglesAt + garment.triangleCount + index];
}

vec3 boxCorner(uint node, uint side) {
    uint at = garment.boxesAt + 6u * node + 3u * side;
    return uintBitsToFloat(uvec3(scratch[at], scratch[at + 1u], scratch[at + 2u]));
}

// How far a particle would go by the next search.
vec3 motionOf(uint particle) {
    return (POSITION(particle).xyz - BEFORE(particle).xyz) * float(substepsBetweenSearches);
}

void refitBox(uint node) {
    vec3 low = vec3(unlimited);
    vec3 high = -low;
    if (node < garment.triangleCount) {
        uvec4 triangle = triangleAt(node);
        for (uint i = 0u; i < 3u; ++i) {
            vec3 start = BEFORE(triangle[i]).xyz;
            low = min(low, start + min(motionOf(triangle[i]), 0.0) - 0.75 * garment.gap);
            high = max(high, start + max(motionOf(triangle[i]), 0.0) + 0.75 * garment.gap);
        }
    }
    uvec4 own = nodeAt(node);
    for (uint child = own.x; child < own.x + own.y; ++child) {
        low = min(low, boxCorner(child, 0u));
        high = max(high, boxCorner(child, 1u));
    }
    uvec3 lowBits = floatBitsToUint(low);
    uvec3 highBits = floatBitsToUint(high);
    STORE3(scratch, garment.boxesAt + 6u * node, lowBits);
    STORE3(scratch, garment.boxesAt + 6u * node + 3u, highBits);
}

uvec4 particlesOfPair(uvec4 a, uvec4 b, uint pair) {
    uint i = pair % 3u;
    uint j = (pair / 3u + 1u) % 3u;
    uvec4 edges = uvec4(a[j], a[(j + 1u) % 3u], b[i], b[(i + 1u) % 3u]);
    return pair < 6u ? (pair < 3u ? uvec4(a[i], b.xyz) : uvec4(b[i], a.xyz)) : edges;
}

// The weights of a pair's particles whose sum is the offset between its nearest points.
vec4 pairWeights(mat4 x, uint pair) {
    vec2 along = nearestBetween(x[0].xyz, x[1].xyz, x[2].xyz, x[3].xyz);
    return pair < 6u ? vec4(1, -footWeights(x[0].xyz, x[1].xyz, x[2].xyz, x[3].xyz))
                     : vec4(1.0 - along.x, along.x, along.y - 1.0, -along.y);
}

mat4 positionsOf(uvec4 at) {
    return mat4(POSITION(at.x), POSITION(at.y), POSITION(at.z), POSITION(at.w));
}

mat4 startsOf(uvec4 at) {
    return mat4(BEFORE(at.x), BEFORE(at.y), BEFORE(at.z), BEFORE(at.w));
}

bool mayMeet(uvec4 at, uint pair) {
    bool meets = at.x != at.z && at.x != at.w && (pair < 6u ? at.x != at.y : at.y != at.z && at.y != at.w);
    if (meets) {
        mat4 x = positionsOf(at);
        mat4 starts = startsOf(at);
        vec4 weights = pairWeights(starts, pair);
        // Either side may be stopped at once by a collider, so their common motion counts too, up to a point.
        float closing = length(((x - starts) * weights).xyz) * float(substepsBetweenSearches) +
                        min(length(motionOf(at.x)), 0.3 * garment.edgeLength);
        meets = x[0].w + x[1].w + x[2].w + x[3].w > 0.0 && (pair >= 6u || smallestOf(-weights.yzw) >= -0.4) &&
                length((starts * weights).xyz) < 1.5 * garment.gap + closing;
    }
    return meets;
}

bool isCopy(uint particle) {
    return wordsOf(particle, anchorDistanceEdgeAndOriginal).w != ~0u;
}

// The mask of the pairs of two triangles that may meet. A triangle has in w the corners and edges that it owns.
uint pairsThatMayMeet(uvec4 a, uvec4 b) {
    uint edges = b.w >> 3;
    uint owned = (a.w & 7u) | (b.w & 7u) << 3 | ((a.w & 8u) * edges) << 3 | ((a.w & 16u) * edges) << 5 |
                 ((a.w & 32u) * edges) << 7;
    if ((garment.flags & collidesWithItself) == 0u && isCopy(a.x) == isCopy(b.x)) {
        owned = 0u;
    }
    uint mask = 0u;
    for (; owned != 0u; owned &= owned - 1u) {
        uint pair = uint(findLSB(owned));
        mask |= mayMeet(particlesOfPair(a, b, pair), pair) ? 1u << pair : 0u;
    }
    return mask;
}

// Lists the later triangles that one may meet before the next search.
void searchPairs(uint triangle) {
    vec3 low = boxCorner(triangle, 0u);
    vec3 high = boxCorner(triangle, 1u);
    uint list = garment.pairsAt + pairWords * triangle;
    uint count = 0u;
    uint node = garment.nodeCount - 1u;
    while (node != ~0u && count < maxNeighbours) {
        uvec4 own = nodeAt(node);
        bool isNear = node > triangle && smallestOf(min(high - boxCorner(node, 0u), boxCorner(node, 1u) - low)) >= 0.0;
        if (isNear && own.y == 0u) {
            uint mask = pairsThatMayMeet(triangleAt(triangle), triangleAt(node));
            scratch[list + 1u + 2u * count] = node;
            scratch[list + 2u + 2u * count] = mask;
            count += mask != 0u ? 1u : 0u;
        }
        node = isNear && own.y > 0u ? own.x : own.z;
    }
    scratch[list] = count;
}

void addContact(uvec4 at, uint pair) {
    mat4 x = positionsOf(at);
    vec4 weights = pairWeights(x, pair);
    vec3 now = (x * weights).xyz;
    vec3 before = (startsOf(at) * weights).xyz;
    if ((pair < 6u && smallestOf(-weights.yzw) < 0.0) || isClear(before, now, garment.gap)) {
        return;
    }
    mat2x3 slides = mat2x3(slideOf(x[0].xyz, x[1].xyz, weights.y), slideOf(x[2].xyz, x[3].xyz, -weights.w));
    if (pair < 6u) {
        slides = mat2x3(x[2].xyz - x[1].xyz, x[3].xyz - x[2].xyz);
    }
    // What was modelled closer than the gap may stay so, and what was modelled touching does not collide.
    mat4 rest = mat4(constantsOf(at.x, restAndMaxDistance), constantsOf(at.y, restAndMaxDistance),
                     constantsOf(at.z, restAndMaxDistance), constantsOf(at.w, restAndMaxDistance));
    float gap = min(garment.gap, 0.7 * length((rest * weights).xyz));
    vec3 normal = partingNormal(before, now, slides, gap);
    float depth = gap - dot(now, normal);
    if (depth <= 0.0 || gap < 0.1 * garment.gap) {
        return;
    }
    vec4 shares = weights * vec4(x[0].w, x[1].w, x[2].w, x[3].w);
    vec3 move = contactMove(normal, depth, now - before) / (max(dot(shares, weights), leastLeverage) * garment.gap);
    float firmness = min(depth / (0.05 * garment.gap), 1.0);
    for (uint i = 0u; i < 4u; ++i) {
        uvec4 words = uvec4(ivec4(round(vec4(move * shares[i], abs(weights[i]) * firmness) * fixedPointOne)));
        uint sum = garment.movesAt + 4u * at[i];
        atomicAdd(scratch[sum], words.x);
        atomicAdd(scratch[sum + 1u], words.y);
        atomicAdd(scratch[sum + 2u], words.z);
        atomicAdd(scratch[sum + 3u], words.w);
    }
}

void addContactsOf(uint triangle) {
    uint list = garment.pairsAt + pairWords * triangle;
    uint count = scratch[list];
    for (uint i = 0u; i < count; ++i) {
        uvec4 other = triangleAt(scratch[list + 1u + 2u * i]);
        for (uint mask = scratch[list + 2u + 2u * i]; mask != 0u; mask &= mask - 1u) {
            uint pair = uint(findLSB(mask));
            addContact(particlesOfPair(triangleAt(triangle), other, pair), pair);
        }
    }
}

// Returns the mean of the moves that a particle's contacts ask for, and forgets them.
vec3 takeMove(uint particle) {
    uint at = garment.movesAt + 4u * particle;
    vec4 sum = vec4(ivec4(scratch[at], scratch[at + 1u], scratch[at + 2u], scratch[at + 3u])) / fixedPointOne;
    for (uint i = 0u; i < 4u; ++i) {
        scratch[at + i] = 0u;
    }
    return sum.xyz * (garment.gap / max(sum.w, 1.0));
}
