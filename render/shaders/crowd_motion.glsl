// An instance as a closed form of seed, index and clock; docs/crowds.md has the formulas. Angles and phases
// are fractions of a turn in 32 bits.

// Mirrors CharacterTable in render/crowd/tables.h.
struct CharacterParams {
    vec4 sphere;
    uint below;
    float scale;
    float size;
    uint frameTexels;
    uint clipCount;
    uint lodCount; // The number of levels of detail; 0 for full detail only, and no dot.
    float stride;
    uint lapsPerStride;
    uvec4 clips[16]; // Each clip's first texel, frame count and cycles.
    uvec4 tiers[16]; // The bits of the error and of the most pixels a unit in compute, then the colour.
};
layout(std430, binding = 2) readonly buffer Characters {
    CharacterParams characterParams[];
};

// The values of Placement and Behaviour in core/playback/crowd/settings.h, and what each random number is
// for.
const uint scatter = 1u, ring = 2u, crossFade = 1u, walk = 2u;
const uint forCharacter = 0u, forPhase = 1u, forRate = 2u, forScale = 3u, forTint = 4u, forTurn = 5u, forPlace = 6u,
           forClip = 7u, forTiming = 8u;
const float fullTurn = 6.28318531;

uint pcg(uint value) {
    uint state = value * 747796405u + 2891336453u;
    uint word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
    return (word >> 22u) ^ word;
}

uint own; // The instance's seed, which is set before any number is drawn.

uint drawn(uint purpose) {
    return pcg(own + purpose * 0x9e3779b9u);
}

uint drawnBelow(uint purpose, uint count) {
    return ((drawn(purpose) >> 16u) * count) >> 16u;
}

float centred(uint bits) {
    return float(bits & 0xffffu) / 65536.0 - 0.5;
}

float fractionOf(uint turns) {
    return float(((turns >> 7u) + 1u) >> 1u) / 16777216.0;
}

// Returns an angle's cosine and sine. A device's own may be off by 2^-11, so this takes series within the
// nearest quadrant.
vec2 direction(uint angle) {
    uint quadrant = (angle + 0x20000000u) >> 30u;
    float x = float(int(angle - (quadrant << 30u))) * (fullTurn / 4294967296.0);
    float q = x * x;
    vec2 near = vec2(1.0 - q / 2.0 * (1.0 - q / 12.0 * (1.0 - q / 30.0 * (1.0 - q / 56.0))),
                     x * (1.0 - q / 6.0 * (1.0 - q / 20.0 * (1.0 - q / 42.0 * (1.0 - q / 72.0)))));
    return ((quadrant & 1u) != 0u ? vec2(-near.y, near.x) : near) * (quadrant >= 2u ? -1.0 : 1.0);
}

uint wholeLaps(uint laps, uint factor) {
    return max((laps * factor + 0x8000u) >> 16u, 1u);
}

// The integral of laps (1 - cos) over the clock.
uint covered(uint laps, uint clock, float sine) {
    float lag = float(laps) * sine / (fullTurn * float(crowd.stops));
    return laps * clock - uint(int((lag - floor(lag + 0.5)) * 2147483648.0)) * 2u;
}

struct Instance {
    vec2 position;
    vec2 heading;
    float scale;
    uvec2 clips;
    uvec2 phases;
    float blend;
};

uint characterOf(uint index) {
    own = pcg(pcg(crowd.seed) + index);
    uint character = 0u;
    for (uint i = 0u; i < crowd.classCount / 64u; ++i) {
        character += drawn(forCharacter) >> 16u >= characterParams[i].below ? 1u : 0u;
    }
    return character;
}

// Evaluates an instance. Call it after characterOf, which seeds the random numbers.
Instance instanceAt(uint index, uint params, uvec4 clocks) {
    Instance made;
    made.scale = characterParams[params].scale * (1.0 + crowd.scaleSpread * centred(drawn(forScale)));
    made.blend = 0.0;
    vec2 cell = vec2(index % crowd.columns, index / crowd.columns) - crowd.middle;
    uint heading = ((drawn(forTurn) >> 8u) - 0x800000u) * crowd.turnSpread;
    if (crowd.placement == scatter) {
        cell += 0.875 * vec2(centred(drawn(forPlace)), centred(drawn(forPlace) >> 16u));
    } else if (crowd.placement == ring) {
        uint around = index % crowd.columns * (0xffffffffu / crowd.columns);
        cell = direction(around).yx * cell.y;
        heading += around + 0x80000000u;
    }
    made.position = cell * crowd.spacing;

    uint count = characterParams[params].clipCount;
    made.clips = uvec2(drawnBelow(forClip, count));
    if (crowd.behaviour == crossFade) {
        uint through = clocks.z + drawn(forTiming);
        uvec2 holds = (clocks.y + (through < clocks.z ? 1u : 0u) + uvec2(0u, crowd.holds - 1u)) % crowd.holds;
        made.clips = (drawn(forClip) % count + holds * (1u + drawnBelow(forClip, count - 1u))) % count;
        made.blend = 1.0 - smoothstep(0.0, crowd.fade, fractionOf(through));
    } else if (crowd.behaviour == walk) {
        made.clips = uvec2(0u, min(count - 1u, 1u));
    }
    uint rate = 256u - crowd.rateSpread + drawnBelow(forRate, 2u * crowd.rateSpread + 1u);
    uint start = (drawn(forPhase) >> 8u) * crowd.phaseSpread;
    uvec2 cycles = uvec2(characterParams[params].clips[made.clips.x].z, characterParams[params].clips[made.clips.y].z);
    made.phases = start + uvec2(wholeLaps(cycles.x, rate), wholeLaps(cycles.y, rate)) * clocks.x;

    if (crowd.behaviour == walk) {
        vec2 wave = direction(drawn(forTiming) + crowd.stops * clocks.x);
        uint strides = wholeLaps(cycles.x, rate / 2u);
        float speed = float(256u * strides) / float(cycles.x) * (1.0 - wave.x);
        made.phases.x =
            start + covered(strides, clocks.x, wave.y) + (count > 1u ? 0u : wholeLaps(cycles.x, 38u) * clocks.x);
        made.blend = count > 1u ? clamp((0.5 - speed) / 0.425, 0.0, 1.0) : 0.0;
        uint laps = wholeLaps(strides, characterParams[params].lapsPerStride);
        int side = (drawn(forTurn) & 1u) == 0u ? 1 : -1;
        heading = drawn(forTurn) + uint(side) * covered(laps, clocks.x, wave.y);
        float radius = float(strides) * characterParams[params].stride * made.scale / (fullTurn * float(laps));
        made.position += direction(heading) * vec2(-side, side) * radius;
    }
    made.heading = direction(heading);
    return made;
}

// Returns the instance's tint as RGB bytes, with red in the lowest.
uint tintOf() {
    uvec3 bytes = 255u - ((((uvec3(drawn(forTint)) >> uvec3(0, 8, 16)) & 255u) * crowd.tintSpread) >> 8u);
    return bytes.r | (bytes.g << 8u) | (bytes.b << 16u);
}
