// What the kernels that choose and list a crowd's instances know. Mirrors CrowdUniforms in crowd/tables.h.
#include "groups.glsl"

layout(std140, binding = 0) uniform CrowdBlock {
    vec4 planes[24];      // The frustum of each view: the camera's, then those of the sun's cascades.
    vec4 maxPixelsInView; // A cascade's texels a world unit.
    vec3 eye;
    float focalLength; // The focal length of the picture that errors are measured in.
    vec3 forward;
    float zoom; // The target's pixels for each pixel of that picture.
    vec2 middle;
    float spacing;
    uint scaleSpread;
    ivec4 clocks[2];    // Now and a frame earlier: the clock, the hold, the way through that, and the whole periods.
    uvec4 layoutStarts; // Where the layout's lanes, points and heights start, and where those end; 0 on a lattice.
    vec2 groundOrigin;
    ivec2 groundSize;
    float groundScale;
    float jitter;
    // These six mirror WalkParams in core/playback/crowd/crowd.h.
    float radius;
    uint laps;
    uint stops;
    float fieldScale;
    uint ownHeading;
    uint ownTiming;
    uint count;
    uint columns;
    uint placement;
    uint behaviour;
    uint seed;
    uint phaseSpread;
    uint rateSpread;
    uint tintSpread;
    uint turnSpread;
    uint holds;
    float fade;
    float lodError;
    uint viewCount;
    uint culls;
    uint listRoom;   // The instances that the list holds.
    float maxPixels; // The most camera pixels that a world unit may span in compute.
    uint skinnedCount;
    uint times;
    uint showsTiers;
    uint classCount; // The number of classes of all views together.
    uint blockCount;
    uint padding;
}
crowd;

// A class's number is made of a view, a character, a tier and a rasteriser, most significant first. A block
// is the instances of one group.
const uint blockSize = 64u;
const uint classesPerCharacter = 32u;

// Where a class's count for a block is kept. Each of crowd_sum.comp's threads adds up a run of blocks, and the runs are
// interleaved, so that neighbouring threads read neighbouring words.
const uint runCount = 256u;

uint blocksInRun() {
    return (crowd.blockCount + runCount - 1u) / runCount;
}

uint countAt(uint drawClass, uint run, uint place) {
    return (drawClass * blocksInRun() + place) * runCount + run;
}

uint countAt(uint drawClass, uint block) {
    return countAt(drawClass, block / blocksInRun(), block % blocksInRun());
}

// An instance's choice has six bits for each view, with its class among its character's, and above them its character.
const uint unseen = 63u;

uvec4 ownClasses(uint choice) {
    return (uvec4(choice) >> uvec4(0, 6, 12, 18)) & 63u;
}

uvec4 classesOf(uint choice) {
    return uvec4(0, 1, 2, 3) * (crowd.classCount / crowd.viewCount) + classesPerCharacter * (choice >> 24u) +
           ownClasses(choice);
}
