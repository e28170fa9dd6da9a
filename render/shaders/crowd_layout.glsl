// The tables of a crowd that is not a lattice. Mirrors core/playback/crowd/layout.h.
layout(std430, binding = 6) readonly buffer Layout {
    uint layoutWords[];
};

const uint hasColour = 1u << 24u, hasPhase = 2u << 24u, isScenery = 4u << 24u;

struct PlacedInstance {
    vec3 position;
    uint heading;
    uint size; // The size, out of 4096.
    uint phase;
    uint colour; // The flags are in the top byte.
    uint character;
    uint clip;
    uint lane;
};

uvec4 fourWords(uint at) {
    return uvec4(layoutWords[at], layoutWords[at + 1u], layoutWords[at + 2u], layoutWords[at + 3u]);
}

PlacedInstance inLayout(uint index) {
    uvec4 place = fourWords(8u * index);
    uvec4 more = fourWords(8u * index + 4u);
    return PlacedInstance(uintBitsToFloat(place.xyz), place.w, more.x, more.y, more.z, more.w & 255u,
                          more.w >> 8u & 255u, more.w >> 16u);
}

float fractionOf(uint turns) {
    return float(((turns >> 7u) + 1u) >> 1u) / 16777216.0;
}

uint toTurns(float turns) {
    return uint(int((turns - floor(turns + 0.5)) * 2147483648.0)) * 2u;
}

// Returns the upper 32 bits of a product. HLSL has no instruction for them.
uint upperProduct(uint a, uint b) {
    uint middle = (a >> 16u) * (b & 0xffffu) + ((a & 0xffffu) * (b & 0xffffu) >> 16u);
    uint other = (a & 0xffffu) * (b >> 16u) + (middle & 0xffffu);
    return (a >> 16u) * (b >> 16u) + (middle >> 16u) + (other >> 16u);
}

// Moves a walker to where it is on its lane, and returns the way that it goes. `lead` is as in paceAt.
uint followLane(inout vec3 position, PlacedInstance placed, uvec4 clocks, float lead) {
    uint at = crowd.layoutStarts.x + 8u * placed.lane;
    uvec4 lane = fourWords(at); // Its first point, its number of points, its whole laps, and the part of a lap.
    uint way = placed.heading + lane.z * clocks.x + lane.w * clocks.w + upperProduct(lane.w, clocks.x) +
               toTurns(lead * uintBitsToFloat(layoutWords[at + 4u]));
    uint point = upperProduct(way, lane.y);
    float fraction = fractionOf(way * lane.y);
    uvec4 from = fourWords(crowd.layoutStarts.y + 4u * (lane.x + point));
    uvec4 to = fourWords(crowd.layoutStarts.y + 4u * (lane.x + (point + 1u == lane.y ? 0u : point + 1u)));
    position = uintBitsToFloat(from.xyz) + (uintBitsToFloat(to.xyz) - uintBitsToFloat(from.xyz)) * fraction;
    return from.w + toTurns(float(int(to.w - from.w)) / 4294967296.0 * fraction);
}

float groundAt(vec2 point) {
    vec2 place = clamp((point - crowd.groundOrigin) * crowd.groundScale, vec2(0), vec2(crowd.groundSize - 1));
    ivec2 node = min(ivec2(place), crowd.groundSize - 2);
    vec2 way = place - vec2(node);
    uint near = crowd.layoutStarts.z + uint(node.y * crowd.groundSize.x + node.x);
    uint far = near + uint(crowd.groundSize.x);
    vec4 heights =
        uintBitsToFloat(uvec4(layoutWords[near], layoutWords[far], layoutWords[near + 1u], layoutWords[far + 1u]));
    vec2 rows = mix(heights.xy, heights.zw, way.x);
    return mix(rows.x, rows.y, way.y);
}
