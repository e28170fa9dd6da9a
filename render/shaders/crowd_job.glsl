// What the kernels that choose and list a crowd's instances know. Mirrors CrowdUniforms in crowd/tables.h.
#include "groups.glsl"

layout(std140, binding = 0) uniform CrowdBlock {
    vec4 planes[12]; // The camera's frustum, then the sun's.
    vec3 eye;
    float focalLength; // Of the picture that errors are measured in.
    vec3 forward;
    float zoom; // The target's pixels for each of that picture's.
    vec2 middle;
    float spacing;
    float scaleSpread;
    ivec4 clocks[2]; // Now and a frame earlier: the clock, the hold, and the way through that.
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
    uint stops;
    float fade;
    float lodError;
    float sunPixels;  // Texels of the shadow map a unit; 0 without shadows.
    float mostPixels; // A unit may span in compute, for the camera.
    uint skinnedCount;
    uint times;
    uint showsTiers;
    uint classCount; // For both eyes.
    uint blockCount;
    uint drawCount;
}
crowd;

// A class is an eye, a character, a tier and a rasteriser, in that order of weight. A block is a group's instances.
const uint blockSize = 64u;
const uint noClass = 0xffffu;
