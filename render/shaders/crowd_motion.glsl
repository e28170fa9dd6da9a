// An instance as a closed form of seed, index and clock; docs/crowds.md has the formulas. Angles and phases
// are fractions of a turn in 32 bits.

#include "crowd_layout.glsl"
// Mirrors CharacterTable in render/crowd/tables.h.
struct CharacterParams {
    vec4 sphere;
    uint below;
    float scale;
    float size;
    uint frameTexels;
    uint drawnClips;
    uint lodCount; // The number of levels of detail; 0 for full detail only, and no impostor.
    uint groupEnd;
    uint facing;
    vec2 travel;
    uint laps;
    uint stridesPerLap;
    uint pauses;
    uint colourCount;
    uint groupStart;
    uint posesPerClip; // Those of its impostor.
    uint colours[8];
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
           forClip = 7u, forTiming = 8u, forColour = 9u;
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

// Returns the whole laps that a clip makes in a period, at a rate out of 256.
uint lapsAt(uint cycles, uint rate) {
    return max((cycles * rate + 0x800u) >> 12u, 1u);
}

vec2 noiseNode(uvec2 node) {
    uint bits = pcg(crowd.seed + node.x * 0x9e3779b9u + node.y * 0x85ebca6bu);
    return vec2(centred(bits), centred(bits >> 16u));
}

// Returns two fields of bilinear value noise, from -1/2 to 1/2.
vec2 valueNoise(vec2 at) {
    uvec2 node = uvec2(ivec2(floor(at)));
    vec2 way = at - floor(at);
    return mix(mix(noiseNode(node), noiseNode(node + uvec2(1, 0)), way.x),
               mix(noiseNode(node + uvec2(0, 1)), noiseNode(node + 1u), way.x), way.y);
}

// Returns the weight of a walker's move clip, and how far it is ahead of one who never stops, as a fraction of the way
// between two stops.
vec2 paceAt(uint timing) {
    const float duty = 0.7, ramp = 0.05; // These mirror WalkParams.
    float way = fractionOf(timing);
    vec2 since = way - vec2(0, duty);
    vec2 rising = clamp(since, 0.0, ramp);
    vec2 integrals = rising * rising / (2.0 * ramp) + max(since - ramp, 0.0);
    return vec2(clamp(min(way, duty + ramp - way) / ramp, 0.0, 1.0), (integrals.x - integrals.y) / duty - way);
}

struct Instance {
    vec3 position;
    vec2 heading;
    float scale;
    uvec2 clips;
    uvec2 phases;
    float blend;
};

// Returns where an instance stands and which character it is, and seeds its random numbers.
PlacedInstance placeOf(uint index) {
    own = pcg(pcg(crowd.seed) + index);
    PlacedInstance placed = PlacedInstance(vec3(0), 0u, 4096u, 0u, 0u, 0u, 0u, 0u);
    if (crowd.layoutStarts.x != 0u) {
        placed = inLayout(index);
    } else {
        uint lot = drawn(forCharacter) >> 16u;
        for (uint i = crowd.classCount / (crowd.viewCount * classesPerCharacter); i > 0u; --i) {
            bool inGroup = index >= characterParams[i - 1u].groupStart && index < characterParams[i - 1u].groupEnd;
            placed.character = inGroup && lot < characterParams[i - 1u].below ? i - 1u : placed.character;
        }
        vec2 cell = vec2(index % crowd.columns, index / crowd.columns) - crowd.middle;
        if (crowd.placement == scatter) {
            cell += crowd.jitter * vec2(centred(drawn(forPlace)), centred(drawn(forPlace) >> 16u));
        } else if (crowd.placement == ring) {
            uint around = index % crowd.columns * (0xffffffffu / crowd.columns);
            cell = direction(around).yx * cell.y;
            placed.heading = around + 0x80000000u;
        }
        placed.position.xz = cell * crowd.spacing;
    }
    return placed;
}

// Moves an instance along its circle or its lane, and returns the way that it goes.
uint walkOn(inout Instance made, PlacedInstance placed, uvec4 clocks, uint size, uint rate, uint start) {
    uint params = placed.character;
    bool onLane = crowd.layoutStarts.y != crowd.layoutStarts.x;
    vec2 field = valueNoise(made.position.xz * crowd.fieldScale);
    uint timing = onLane ? placed.phase : toTurns(field.y) + (drawn(forTiming) >> 16u) * crowd.ownTiming;
    vec2 pace = characterParams[params].pauses != 0u ? paceAt(timing + crowd.stops * clocks.x) : vec2(1, 0);
    uint laps =
        crowd.laps > 0u ? crowd.laps : max((characterParams[params].laps * (rate * size >> 8u) + 0x8000u) >> 16u, 1u);
    made.blend = 1.0 - pace.x;
    if (characterParams[params].stridesPerLap > 0u) {
        made.phases.x = start + max((laps * characterParams[params].stridesPerLap + size / 2u) / size, 1u) * clocks.x;
    }
    uint heading;
    if (onLane) {
        heading = followLane(made.position, placed, clocks, pace.y);
    } else {
        int side = crowd.laps > 0u || (drawn(forTurn) & 1u) == 0u ? 1 : -1;
        uint covered = laps * clocks.x + toTurns(pace.y * float(laps) / float(crowd.stops));
        heading = (crowd.fieldScale > 0.0 ? toTurns(field.x) : 0u) + (drawn(forTurn) >> 16u) * crowd.ownHeading +
                  uint(side) * covered;
        made.position.xz += direction(heading) * vec2(-side, side) * crowd.radius;
        if (crowd.groundSize.x > 0) {
            made.position.y = groundAt(made.position.xz);
        }
    }
    return heading;
}

// Evaluates an instance. Call it after placeOf.
Instance instanceAt(PlacedInstance placed, uvec4 clocks) {
    Instance made = Instance(placed.position, vec2(1, 0), 1.0, uvec2(0), uvec2(0), 0.0);
    if ((placed.colour & isScenery) == 0u) {
        uint params = placed.character;
        uint size =
            placed.size * (4096u + ((drawn(forScale) & 0xffffu) * crowd.scaleSpread >> 16u) - crowd.scaleSpread / 2u) >>
            12u;
        made.scale = characterParams[params].scale * (float(size) / 4096.0);
        uint count = characterParams[params].drawnClips;
        made.clips = uvec2(placed.clip > 0u ? placed.clip - 1u : drawnBelow(forClip, count));
        if (crowd.behaviour == walk) {
            made.clips = uvec2(0u, min(count - 1u, 1u));
        } else if (crowd.behaviour == crossFade && placed.clip == 0u) {
            uint through = clocks.z + drawn(forTiming);
            uvec2 holds = (clocks.y + (through < clocks.z ? 1u : 0u) + uvec2(0u, crowd.holds - 1u)) % crowd.holds;
            made.clips = (drawn(forClip) % count + holds * (1u + drawnBelow(forClip, count - 1u))) % count;
            made.blend = 1.0 - smoothstep(0.0, crowd.fade, fractionOf(through));
        }
        uint rate = 256u - crowd.rateSpread + drawnBelow(forRate, 2u * crowd.rateSpread + 1u);
        uint start = (placed.colour & hasPhase) != 0u ? placed.phase : (drawn(forPhase) >> 8u) * crowd.phaseSpread;
        made.phases = start + clocks.x * uvec2(lapsAt(characterParams[params].clips[made.clips.x].z, rate),
                                               lapsAt(characterParams[params].clips[made.clips.y].z, rate));
        uint heading = placed.heading + ((drawn(forTurn) >> 8u) - 0x800000u) * crowd.turnSpread;
        if (crowd.behaviour == walk) {
            heading = walkOn(made, placed, clocks, size, rate, start);
        }
        made.heading = direction(heading - characterParams[params].facing);
        vec2 travel = characterParams[params].travel * (made.scale * fractionOf(made.phases.x) * (1.0 - made.blend));
        made.position.xz -= vec2(dot(made.heading, travel), dot(made.heading, vec2(travel.y, -travel.x)));
    }
    return made;
}

// Returns the instance's tint as RGB bytes, with red in the lowest.
uint tintOf(PlacedInstance placed) {
    const uvec3 shifts = uvec3(0, 8, 16);
    uint base = (placed.colour & hasColour) != 0u
                    ? placed.colour
                    : characterParams[placed.character]
                          .colours[drawnBelow(forColour, characterParams[placed.character].colourCount)];
    uint spread = (placed.colour & isScenery) != 0u ? 0u : crowd.tintSpread;
    uvec3 kept = 255u - (((uvec3(drawn(forTint)) >> shifts) & 255u) * spread >> 8u);
    uvec3 bytes = (((uvec3(base) >> shifts) & 255u) * kept + 127u) / 255u;
    return bytes.r | (bytes.g << 8u) | (bytes.b << 16u);
}
