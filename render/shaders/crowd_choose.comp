#version 440
#extension GL_GOOGLE_include_directive : enable
#include "crowd_job.glsl"
#include "crowd_motion.glsl"
#include "vat_words.glsl"

// Evaluates each instance, culls it, chooses its class for both views, and counts the classes of each block.
layout(local_size_x = 64) in;

layout(binding = 1, rgba32ui) uniform writeonly highp uimage2DArray states;
// Each skinned instance has its index, and where its pose is among the live ones, now and a frame earlier.
layout(std430, binding = 3) readonly buffer Skinned {
    uvec4 skinned[];
};
// Each instance has its class for the camera in the low 16 bits, and its class for the sun in the high 16.
layout(std430, binding = 4) buffer Classes {
    uint classes[];
};
layout(std430, binding = 5) buffer Counts {
    uint counts[];
};

// Each word counts four classes, with a byte for each.
shared uint tally[512];

const uint dotTier = 15u;

uint tierAt(uint params, float pixels) {
    if (characterParams[params].lodCount == 0u || crowd.lodError == 0.0) {
        return 1u;
    }
    uint tier = 1u;
    for (uint i = 2u; i <= characterParams[params].lodCount; ++i) {
        tier += uintBitsToFloat(characterParams[params].tiers[i].x) * pixels <= crowd.lodError ? 1u : 0u;
    }
    return characterParams[params].size * pixels < 1.5 ? dotTier : tier;
}

// Returns the instance's class for each view: the camera's, then the sun's.
uvec2 classify(uint params, Instance one, bool live) {
    vec4 sphere = characterParams[params].sphere * one.scale;
    vec3 centre =
        one.position + vec3(dot(one.heading, sphere.xz), sphere.y, dot(one.heading, vec2(sphere.z, -sphere.x)));
    float depth = dot(centre - crowd.eye, crowd.forward) - sphere.w;
    float nearest = depth > 0.0 ? crowd.focalLength * (distance(centre, crowd.eye) - sphere.w) / (depth * depth) : 1e30;
    uvec2 chosen;
    for (int eye = 0; eye < 2; ++eye) {
        float inside = 1e30;
        for (int side = 0; side < 6; ++side) {
            inside = min(inside, dot(crowd.planes[6 * eye + side], vec4(centre, 1)));
        }
        uint tier = live ? 0u : tierAt(params, one.scale * (eye == 0 ? nearest : min(nearest, crowd.sunPixels)));
        // The compute rasteriser does not clip, which only matters in perspective.
        float pixels = eye == 0 ? nearest * crowd.zoom : crowd.sunPixels;
        bool small = pixels * one.scale < uintBitsToFloat(characterParams[params].tiers[tier].y) &&
                     (eye == 1 || (pixels < crowd.maxPixels && dot(crowd.planes[0], vec4(centre, 1)) > sphere.w));
        bool seen = inside >= -sphere.w && (eye == 0 || crowd.sunPixels > 0.0);
        chosen[eye] = seen ? uint(eye) * crowd.classCount / 2u + 32u * params + 2u * tier + (small ? 1u : 0u) : noClass;
    }
    return chosen;
}

// Returns where the frame at or before a phase starts, and the bits of the next frame's weight.
uvec2 findFrame(uint params, uint clip, uint turns) {
    uvec4 own = characterParams[params].clips[clip];
    uint stride = characterParams[params].frameTexels;
    float fraction;
    if (stride >> 29u == compactEncoding) {
        uint address = vatFindFrame(own.x, fractionOf(turns), fraction);
        return uvec2(address, floatBitsToUint(fraction));
    }
    float at = fractionOf(turns) * float(own.y - 1u);
    uint before = min(uint(at), own.y - 2u);
    return uvec2(own.x + before * (stride & 0x1fffffffu), floatBitsToUint(at - float(before)));
}

// Stores an instance's state, laid out as State in vat.glsl.
void store(uint index, uint when, uint params, Instance one, uint tint, uvec4 pose) {
    uvec2 first = findFrame(params, one.clips.x, one.phases.x);
    uvec2 second = one.blend > 0.0 ? findFrame(params, one.clips.y, one.phases.y) : first;
    uint stride = pose.x == index ? 0u : characterParams[params].frameTexels;
    uvec2 texels = pose.x == index ? uvec2(when == 0u ? pose.y : pose.z) : uvec2(first.x, second.x);
    uint perRow = uint(imageSize(states).x) / 3u;
    ivec3 place = ivec3(index % perRow * 3u, index / perRow, when);
    uint weights = uint(uintBitsToFloat(second.y) * 16383.0 + 0.5) << 18u | uint(one.blend * 262143.0 + 0.5);
    imageStore(states, place, floatBitsToUint(vec4(one.position, one.scale)));
    imageStore(states, place + ivec3(1, 0, 0), uvec4(texels, first.y, weights));
    imageStore(states, place + ivec3(2, 0, 0), uvec4(floatBitsToUint(one.heading), stride, tint));
}

void choose(uint index) {
    uvec4 pose = uvec4(~0u);
    for (uint i = 0u; i < crowd.skinnedCount; ++i) {
        pose = skinned[i].x == index ? skinned[i] : pose;
    }
    PlacedInstance placed = placeOf(index);
    uint params = placed.character;
    uint tint = tintOf(placed);
    for (uint when = 0u; when < crowd.times; ++when) {
        Instance one = instanceAt(placed, uvec4(crowd.clocks[when]));
        if (when == 0u) {
            uvec2 chosen = classify(params, one, pose.x == index);
            classes[index] = chosen.x | (chosen.y << 16u);
            tint = crowd.showsTiers != 0u ? characterParams[params].tiers[chosen.x / 2u % 16u].z : tint;
            for (int eye = 0; eye < 2; ++eye) {
                if (chosen[eye] != noClass) {
                    atomicAdd(tally[chosen[eye] / 4u], 1u << (chosen[eye] % 4u * 8u));
                }
            }
        }
        store(index, when, params, one, tint, pose);
    }
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    for (uint i = lane; i < crowd.classCount / 4u; i += blockSize) {
        tally[i] = 0u;
    }
    barrier();
    if (groupIndex() * blockSize + lane < crowd.count) {
        choose(groupIndex() * blockSize + lane);
    }
    barrier();
    for (uint i = lane; i < crowd.classCount && groupIndex() < crowd.blockCount; i += blockSize) {
        counts[i * crowd.blockCount + groupIndex()] = tally[i / 4u] >> (i % 4u * 8u) & 255u;
    }
}
