// Finds the triangle that won a pixel, and sets up what a fragment shader would be given there. The includer defines
// `finish`, which shades from that. A dispatch takes the materials of one set of textures.
#include "raster_common.glsl"
#include "vat.glsl"

layout(local_size_x = 64) in; // One group shades a tile of 32 x 32 pixels.

layout(std140, binding = 13) uniform Job {
    uint textureSet;
    uint verticesAt;
}
job;
// Two vectors for each run of the batch, as raster.glsl's Job starts, and then the number of runs.
layout(std430, binding = 14) readonly buffer Runs {
    uvec4 runs[];
};
// For each triangle of each meshlet: three vertices, and the mesh with its set of textures above bit 20. Then for each
// vertex: its position and texel, its normal and u, its colour and v, and its second UV and curvature.
layout(std430, binding = 15) readonly buffer Sources {
    uvec4 sources[];
};
layout(std430, binding = 16) readonly buffer List {
    uint list[];
};
layout(std430, binding = 17) readonly buffer Materials {
    Material materials[];
};
layout(std430, binding = 18) buffer Visibility {
    uint visibility[];
};

void interpolate(ivec2 pixel, uint instance, uvec3 triangle) {
    State state = stateOf(instance, 0);
    mat3 positions = mat3(0), normals = mat3(0), colours = mat3(0), before = mat3(0);
    mat3x4 corners = mat3x4(0);
    vec3 curvatures = vec3(0);
    // Each corner comes in as the last column, and moves the others up. To write a column by its index, Direct3D's
    // compiler would unroll this loop, which takes it minutes.
    [[dont_unroll]] for (int k = 0; k < 3; ++k) {
        uint at = job.verticesAt + 4u * triangle.x;
        triangle = triangle.yzx;
        uvec4 rest = sources[at];
        vec4 normal = uintBitsToFloat(sources[at + 1u]);
        vec4 colour = uintBitsToFloat(sources[at + 2u]);
        vec3 more = uintBitsToFloat(sources[at + 3u].xyz);
        vec4 ownUvs = vec4(normal.w, colour.w, more.xy);
        curvatures = vec3(curvatures.yz, more.z);
        mat2x3 own = playedVertex(state, uintBitsToFloat(rest.xyz), normal.xyz, rest.w, ownUvs);
        corners = mat3x4(corners[1], corners[2], playedUvs);
        positions = mat3(positions[1], positions[2], own[0]);
        normals = mat3(normals[1], normals[2], own[1]);
        colours = mat3(colours[1], colours[2], colour.rgb * playedLook.rgb);
#ifdef MOTION
        before = mat3(before[1], before[2],
                      playedPosition(stateOf(instance, frame.earlier), uintBitsToFloat(rest.xyz), rest.w, ownUvs));
#endif
    }
    mat3x4 clips = mat3x4(frame.viewToClip * vec4(positions[0], 1), frame.viewToClip * vec4(positions[1], 1),
                          frame.viewToClip * vec4(positions[2], 1));
    ivec2 screen[3] = ivec2[](snapped(clips[0]), snapped(clips[1]), snapped(clips[2]));
    vec3 overW = 1.0 / vec3(clips[0].w, clips[1].w, clips[2].w);
    vec3 weights = weightsAt(screen, overW, pixel);
    worldPosition = positions * weights;
    worldNormal = normals * weights;
    vertexColour = vec4(colours * weights, 1);
    tintedColour = vec4(tinted(state, vertexColour.rgb), dot(curvatures, weights));
    uvs = corners * weights;
#ifdef MOTION
    worldBefore = before * weights;
#endif

    // Differences are taken across the pixel's block of 2 x 2, as the hardware takes them.
    vec3 first = weightsAt(screen, overW, pixel & ~1);
    mat2x3 others = mat2x3(weightsAt(screen, overW, (pixel & ~1) + ivec2(1, 0)),
                           weightsAt(screen, overW, (pixel & ~1) + ivec2(0, 1)));
    mat2x3 steps = others - mat2x3(first, first);
    ivec2 ab = screen[1] - screen[0];
    ivec2 ac = screen[2] - screen[0];
    computed = Slopes(mat3(vec3(0), positions[1] - positions[0], positions[2] - positions[0]) * steps, corners * steps,
                      ab.x * ac.y - ab.y * ac.x < 0);
}

void finish(ivec2 pixel, ivec2 source);

uint idAt(ivec2 pixel) {
    return pixelCount() + uint(pixel.y) * uint(frame.size.x) + uint(pixel.x);
}

void shade(ivec2 pixel) {
    uint id = visibility[idAt(pixel)];
    uint slot = id / trianglesPerMeshlet - 1u;
    uint triangle = id % trianglesPerMeshlet;
    // Every thread goes through all runs: Mesa's software OpenGL takes a counter that threads leave at different times
    // to be the same for all.
    uint run = 0u;
    for (uint i = 1u; i < runs[1].w; ++i) {
        run += slot >= runs[2u * i].x ? 2u : 0u;
    }
    uvec4 place = runs[run];
    uvec4 meshlets = runs[run + 1u];
    slot -= place.x;
    uvec4 source = sources[trianglesPerMeshlet * (meshlets.x + slot % meshlets.y) + triangle];
    if (source.w >> 20u != job.textureSet) {
        return;
    }
    uint instance = list[place.z + (meshlets.z != 0u ? 64u * slot + triangle : slot / meshlets.y)];
    material = materials[source.w & 0xfffffu];
    interpolate(pixel, instance, source.xyz);
    finish(pixel, ivec2(instance, int(source.x) - material.firstVertex));
    visibility[idAt(pixel)] = shaded;
}

shared uint waiting[1024];
shared uint waitingCount;

ivec2 pixelOf(uint place) {
    return ivec2(32u * gl_WorkGroupID.xy + uvec2(place % 32u, place / 32u));
}

// Gathers the tile's pixels that have an id first, so that no thread idles through the shading of its neighbours'.
void main() {
    uint lane = gl_LocalInvocationIndex;
    if (lane == 0u) {
        waitingCount = 0u;
    }
    barrier();
    for (uint place = lane; place < 1024u; place += 64u) {
        uint id = all(lessThan(pixelOf(place), ivec2(frame.size))) ? visibility[idAt(pixelOf(place))] : nothing;
        if (id != nothing && id != shaded) {
            waiting[atomicAdd(waitingCount, 1u)] = place;
        }
    }
    barrier();
    for (uint i = lane; i < waitingCount; i += 64u) {
        shade(pixelOf(waiting[i]));
    }
}
