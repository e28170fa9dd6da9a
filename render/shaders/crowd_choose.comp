#version 440
#extension GL_GOOGLE_include_directive : enable
#include "common.glsl"
#include "crowd_job.glsl"
#include "crowd_motion.glsl"
#include "vat_words.glsl"

// Culls each block by its cell. Then it evaluates and culls each instance, chooses its class for each view, and counts
// the classes of each block.
layout(local_size_x = 64) in;

layout(binding = 1, rgba32ui) uniform writeonly highp uimage2DArray states;
// Each skinned instance has its index, and where its pose is among the live ones, now and a frame earlier.
layout(std430, binding = 3) readonly buffer Skinned {
    uvec4 skinned[];
};
// Each instance's choice; see crowd_job.glsl.
layout(std430, binding = 4) buffer Classes {
    uint classes[];
};
layout(std430, binding = 5) buffer Counts {
    uint counts[];
};

// Each block's centre, and half its size.
layout(std430, binding = 7) readonly buffer Cells {
    mat2x4 cells[];
};
// Each word counts four classes, with a byte for each.
shared uint tally[1024];
shared uint viewsThatMiss; // A bit for each view that sees nothing of the block's cell.

const uint impostorTier = 15u;

uint tierAt(uint params, float pixels) {
    if (characterParams[params].lodCount == 0u || crowd.lodError == 0.0) {
        return 1u;
    }
    uint tier = 1u;
    for (uint i = 2u; i <= characterParams[params].lodCount; ++i) {
        tier += uintBitsToFloat(characterParams[params].tiers[i].x) * pixels <= crowd.lodError ? 1u : 0u;
    }
    bool isTiny = characterParams[params].size * pixels < 1.5 ||
                  uintBitsToFloat(characterParams[params].tiers[impostorTier].x) * pixels <= crowd.lodError;
    return isTiny ? impostorTier : tier;
}

// Returns the instance's choice.
uint classify(uint index, uint params, Instance one, bool live) {
    vec4 sphere = characterParams[params].sphere * one.scale;
    vec3 centre =
        one.position + vec3(dot(one.heading, sphere.xz), sphere.y, dot(one.heading, vec2(sphere.z, -sphere.x)));
    float depth = dot(centre - crowd.eye, crowd.forward) - sphere.w;
    float nearest = depth > 0.0 ? crowd.focalLength * (distance(centre, crowd.eye) - sphere.w) / (depth * depth) : 1e30;
    float scale = one.scale * (1.0 + 0.3 * instanceNoise(index).z); // One tier fades into the next across a crowd.
    uint choice = params << 24u | 0xffffffu;
    for (uint view = 0u; view < crowd.viewCount; ++view) {
        float inside = 1e30;
        for (uint side = 0u; side < 6u; ++side) {
            inside = min(inside, dot(crowd.planes[6u * view + side], vec4(centre, 1)));
        }
        if (inside >= -sphere.w) {
            uint tier =
                live ? 0u : tierAt(params, scale * min(nearest, crowd.maxPixelsInView[view] * (view > 1u ? 0.5 : 1.0)));
            // The compute rasteriser does not clip, which only matters in perspective.
            float pixels = view == 0u ? nearest * crowd.zoom : crowd.maxPixelsInView[view];
            bool small = pixels * one.scale < uintBitsToFloat(characterParams[params].tiers[tier].y) &&
                         (view > 0u || ((pixels < crowd.maxPixels || tier == impostorTier) &&
                                        dot(crowd.planes[0], vec4(centre, 1)) > sphere.w));
            choice ^= (unseen ^ (2u * tier + (small ? 1u : 0u))) << (6u * view);
        }
    }
    return choice;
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
    uint heavier = one.blend > 0.5 ? 1u : 0u;
    uint poses = characterParams[params].posesPerClip;
    tint |=
        (one.clips[heavier] * poses + min(uint(fractionOf(one.phases[heavier]) * float(poses)), max(poses, 1u) - 1u))
        << 24u;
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
            uint choice = classify(index, params, one, pose.x == index);
            classes[index] = choice;
            uvec4 own = ownClasses(choice);
            if (own == uvec4(unseen) && crowd.culls != 0u) {
                return;
            }
            tint = crowd.showsTiers != 0u ? characterParams[params].tiers[own.x / 2u % 16u].z : tint;
            uvec4 chosen = classesOf(choice);
            for (int view = 0; view < 4; ++view) {
                if (own[view] != unseen) {
                    atomicAdd(tally[chosen[view] / 4u], 1u << (chosen[view] % 4u * 8u));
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
    if (lane == 0u) {
        viewsThatMiss = 0u;
    }
    barrier();
    if (lane < 6u * crowd.viewCount && groupIndex() < crowd.blockCount && crowd.culls != 0u) {
        vec4 plane = crowd.planes[lane];
        mat2x4 cell = cells[groupIndex()];
        if (dot(plane, vec4(cell[0].xyz, 1)) + dot(abs(plane.xyz), cell[1].xyz) < 0.0) {
            atomicOr(viewsThatMiss, 1u << (lane / 6u));
        }
    }
    barrier();
    uint index = groupIndex() * blockSize + lane;
    if (index < crowd.count) {
        if (viewsThatMiss + 1u == 1u << crowd.viewCount) {
            classes[index] = ~0u;
        } else {
            choose(index);
        }
    }
    barrier();
    for (uint i = lane; i < crowd.classCount && groupIndex() < crowd.blockCount; i += blockSize) {
        counts[countAt(i, groupIndex())] = tally[i / 4u] >> (i % 4u * 8u) & 255u;
    }
}
