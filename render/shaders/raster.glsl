
// Draws one meshlet of one instance.
#define NONE_IMPOSTORS
#include "raster_job.glsl"

// Each point has a rest position, and its texel.
layout(std430, binding = 2) readonly buffer Points {
    uvec4 points[];
};
// Each triangle has three points in a byte each, then 1 if it is double-sided. A meshlet's last word has its
// counts of points and of triangles.
layout(std430, binding = 3) readonly buffer Triangles {
    uint triangles[];
};

// This has each point's x, then each one's y, both in 256ths of a pixel, and then the bits of each one's depth. Before
// that it may hold a palette. The less shared memory a group takes, the more groups a device runs at once.
shared uint scratch[768];
shared uint mayShow;

#ifdef WITH_PALETTE
#include "vat_palette.glsl"
#endif

ivec2 cornerAt(uint point) {
    return ivec2(scratch[point], scratch[256u + point]);
}

float depthAt(uint point) {
    return uintBitsToFloat(scratch[512u + point]);
}

// The first column and row of pixel centres from a point on.
ivec2 cellAt(uint point) {
    return (cornerAt(point) + 127) >> 8;
}

void storePoint(uint point, vec3 position) {
    vec4 clip = frame.viewToClip * vec4(position, 1);
    ivec2 place = snapped(clip);
    scratch[point] = uint(place.x);
    scratch[256u + point] = uint(place.y);
    scratch[512u + point] = floatBitsToUint(clip.z / clip.w);
}

// Twice the area between an edge and a point.
int edgeAt(ivec2 from, ivec2 to, ivec2 point) {
    ivec2 along = to - from;
    return along.x * (point.y - from.y) - along.y * (point.x - from.x);
}

// A centre on a top or left edge is inside.
int minOn(ivec2 from, ivec2 to) {
    return to.y < from.y || (to.y == from.y && to.x > from.x) ? 0 : 1;
}

uvec3 pointsOf(uint word) {
    return (uvec3(word) >> uvec3(0, 8, 16)) & 255u;
}

// Edges are 64 pixels at most, so that their products fit.
void rasterise(uint word, uint id) {
    uvec3 which = pointsOf(word);
    ivec2 a = cornerAt(which.x);
    ivec2 b = cornerAt(which.y);
    ivec2 c = cornerAt(which.z);
    ivec2 low = max((min(a, min(b, c)) + 127) >> 8, 0);
    ivec2 high = min((max(a, max(b, c)) - 128) >> 8, ivec2(frame.size) - 1);
    int area = edgeAt(a, b, c); // The area is negative when seen from the front.
    if (low.x > high.x || low.y > high.y || area == 0 || (area > 0 && job.cullsBacks > word >> 24u)) {
        return;
    }
    if (area < 0) {
        ivec2 other = b;
        b = c;
        c = other;
        which = which.xzy;
    }
    float first = depthAt(which.x);
    vec2 slopes = (vec2(depthAt(which.y), depthAt(which.z)) - first) / float(abs(area));
    ivec3 minimum = ivec3(minOn(b, c), minOn(c, a), minOn(a, b));
    high = min(high, low + 127);
    for (ivec2 pixel = low; pixel.y <= high.y;
         pixel = pixel.x < high.x ? pixel + ivec2(1, 0) : ivec2(low.x, pixel.y + 1)) {
        ivec2 centre = 256 * pixel + 128;
        ivec3 edges = ivec3(edgeAt(b, c, centre), edgeAt(c, a, centre), edgeAt(a, b, centre));
        float depth = first + dot(vec2(edges.yz), slopes);
        if (all(greaterThanEqual(edges, minimum))) {
            cover(pixel, depth, id);
        }
    }
}

// Sets `mayShow` unless this thread's pixels within the instance's box all hold something nearer. Depths only ever
// fall, so what is hidden by those so far stays hidden. The finer tiers, which are nearer, are drawn first.
void lookForGaps(State state, uint lane) {
    vec4 centre = frame.viewToClip * vec4(turned(state, job.centre) * state.scale + state.position, 1);
    vec3 size = job.extent * state.scale;
    mat3x4 sides = mat3x4(frame.viewToClip) *
                   mat3(turned(state, vec3(size.x, 0, 0)), 0, size.y, 0, turned(state, vec3(0, 0, size.z)));
    vec3 minimum = vec3(1e30);
    vec3 maximum = vec3(-1e30);
    float nearest = 1e30;
    for (int corner = 0; corner < 8; ++corner) {
        vec4 clip = centre + sides * (vec3((ivec3(corner) >> ivec3(0, 1, 2)) & 1) * 2.0 - 1.0);
        minimum = min(minimum, clip.xyz / clip.w);
        maximum = max(maximum, clip.xyz / clip.w);
        nearest = min(nearest, clip.w);
    }
    ivec2 low = ivec2(clamp(0.5 * vec2(1.0 + minimum.x, 1.0 - maximum.y) * frame.size + 0.49, vec2(0), frame.size));
    ivec2 end = ivec2(clamp(0.5 * vec2(1.0 + maximum.x, 1.0 - minimum.y) * frame.size + 0.51, vec2(0), frame.size));
    ivec2 span = max(end - low, 0);
    uint front = floatBitsToUint(max(minimum.z - 1e-6, 0.0));
    bool found = nearest <= 0.0;
    for (int i = int(lane); i < span.x * span.y && !found; i += 64) {
        found = visibility[indexOf(low + ivec2(i % span.x, i / span.x))] >= front || mayShow != 0u;
    }
    if (found) {
        mayShow = 1u;
    }
}
void main() {
    uint lane = gl_LocalInvocationIndex;
    uint slot = min(groupIndex(), job.slotCount - 1u);
    uint meshlet = job.firstMeshlet + slot % job.meshletCount;
    State state = stateOf(list[job.listAt + slot / job.meshletCount], 0);
    if (lane == 0u) {
        mayShow = 1u - job.cullsHidden;
    }
    barrier();
    if (job.cullsHidden != 0u) {
        lookForGaps(state, lane);
    }
    barrier();
    bool isDrawn = groupIndex() < job.slotCount && mayShow != 0u;
    uint first = trianglesPerMeshlet * meshlet;
    uint counts = isDrawn ? triangles[first + trianglesPerMeshlet - 1u] : 0u;
    uint pointCount = counts & 0xffffu;
#ifdef WITH_PALETTE
    fillPalette(state, lane, isDrawn);
    mat4x3 positions;
    for (uint k = 0u; k < 4u; ++k) {
        if (lane + 64u * k < pointCount) {
            uvec4 point = points[256u * meshlet + lane + 64u * k];
            positions[k] = playedByPalette(state, uintBitsToFloat(point.xyz), point.w);
        }
    }
    barrier(); // The points take the palette's place.
    for (uint k = 0u; k < 4u; ++k) {
        if (lane + 64u * k < pointCount) {
            storePoint(lane + 64u * k, positions[k]);
        }
    }
#else
    for (uint i = lane; i < pointCount; i += 64u) {
        uvec4 point = points[256u * meshlet + i];
        storePoint(i, playedPosition(state, uintBitsToFloat(point.xyz), point.w, vec4(0)));
    }
#endif
    barrier();

    // Most triangles lie between two columns or rows of centres. Sifting those out first keeps the threads in step.
    uint left = 0u;
    for (uint i = lane; i < counts >> 16u; i += 64u) {
        uvec3 which = pointsOf(triangles[first + i]);
        ivec2 apart = (cellAt(which.x) ^ cellAt(which.y)) | (cellAt(which.x) ^ cellAt(which.z));
        left |= apart.x != 0 && apart.y != 0 ? 1u << i / 64u : 0u;
    }
    for (; left != 0u; left &= left - 1u) {
        uint triangle = lane + 64u * uint(findLSB(left));
        rasterise(triangles[first + triangle], trianglesPerMeshlet * (job.firstSlot + slot + 1u) + triangle);
    }
}
