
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
shared uint large[16]; // A bit for each triangle that a team of threads draws together.
shared uint hasLarge;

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

// Twice the area between an edge and a point. The products fit for edges of up to 128 pixels.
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

// A triangle, turned so that its area is positive.
struct Triangle {
    ivec2 a, b, c;
    vec3 depths;
    ivec3 minimum; // The least value inside of each edge.
};

Triangle triangleOf(uvec3 which, bool isFront) {
    which = isFront ? which.xzy : which;
    ivec2 a = cornerAt(which.x);
    ivec2 b = cornerAt(which.y);
    ivec2 c = cornerAt(which.z);
    return Triangle(a, b, c, vec3(depthAt(which.x), depthAt(which.y), depthAt(which.z)),
                    ivec3(minOn(b, c), minOn(c, a), minOn(a, b)));
}

// The first and the last pixel whose centres are within a triangle's box.
ivec4 boxOf(uvec3 which) {
    ivec2 a = cornerAt(which.x);
    ivec2 b = cornerAt(which.y);
    ivec2 c = cornerAt(which.z);
    return ivec4(min(a, min(b, c)) + 127, max(a, max(b, c)) - 128) >> 8;
}

ivec4 onScreen(ivec4 box) {
    return ivec4(max(box.xy, 0), min(box.zw, ivec2(frame.size) - 1));
}

// The area is negative when seen from the front.
bool faces(float area, uint word) {
    return area < 0.0 || (area > 0.0 && job.cullsBacks <= word >> 24u);
}

// Draws a small triangle in this thread, and marks a large one.
void rasterise(uint word, uint firstId, uint triangle) {
    uvec3 which = pointsOf(word);
    ivec4 whole = boxOf(which);
    ivec4 box = onScreen(whole);
    float area = wideEdgeAt(cornerAt(which.x), cornerAt(which.y), cornerAt(which.z));
    if (box.x > box.z || box.y > box.w || !faces(area, word)) {
        return;
    }
    ivec2 size = whole.zw - whole.xy + 1;
    if (size.x * size.y > 32) {
        atomicOr(large[triangle / 32u], 1u << triangle % 32u);
        hasLarge = 1u;
        return;
    }
    Triangle own = triangleOf(which, area < 0.0);
    vec2 slopes = (own.depths.yz - own.depths.x) / abs(area);
    // Threads wait for memory at each covered pixel, so those are found first, and then all threads wait together.
    ivec2 first = 256 * box.xy + 128;
    ivec3 corner = ivec3(edgeAt(own.b, own.c, first), edgeAt(own.c, own.a, first), edgeAt(own.a, own.b, first));
    ivec3 across = 256 * ivec3(own.b.y - own.c.y, own.c.y - own.a.y, own.a.y - own.b.y);
    ivec3 down = 256 * ivec3(own.c.x - own.b.x, own.a.x - own.c.x, own.b.x - own.a.x);
    size = box.zw - box.xy + 1;
    uint covered = 0u;
    ivec2 at = ivec2(0);
    for (uint bit = 1u; at.y < size.y; bit <<= 1u) {
        ivec3 edges = corner - own.minimum + at.x * across + at.y * down;
        covered |= (edges.x | edges.y | edges.z) >= 0 ? bit : 0u;
        at = at.x + 1 < size.x ? at + ivec2(1, 0) : ivec2(0, at.y + 1);
    }
    for (; covered != 0u; covered &= covered - 1u) {
        int place = findLSB(covered);
        at.y = int((float(place) + 0.5) / float(size.x));
        at.x = place - at.y * size.x;
        ivec2 edges = corner.yz + at.x * across.yz + at.y * down.yz;
        cover(box.xy + at, own.depths.x + dot(vec2(edges), slopes), firstId + triangle);
    }
}

// Draws this thread's pixel of each block of 4 x 4 in a large triangle's box.
void rasteriseLarge(uint word, uint id, uint lane) {
    uvec3 which = pointsOf(word);
    ivec4 box = onScreen(boxOf(which));
    float area = wideEdgeAt(cornerAt(which.x), cornerAt(which.y), cornerAt(which.z));
    Triangle own = triangleOf(which, area < 0.0);
    vec2 slopes = (own.depths.yz - own.depths.x) / abs(area);
    for (int y = box.y + int(lane / 4u); y <= box.w; y += 4) {
        for (int x = box.x + int(lane % 4u); x <= box.z; x += 4) {
            vec3 edges = wideEdgesAt(own.a, own.b, own.c, ivec2(x, y));
            if (all(greaterThanEqual(edges, vec3(own.minimum)))) {
                cover(ivec2(x, y), own.depths.x + dot(edges.yz, slopes), id);
            }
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
    uint group = findJob();
    uint lane = gl_LocalInvocationIndex;
    uint slot = min(group >> job.splitBits, job.slotCount - 1u);
    slot = job.isReversed != 0u ? job.slotCount - 1u - slot : slot;
    uint meshlet = job.firstMeshlet + slot % job.meshletCount;
    State state = stateOf(list[job.listAt + slot / job.meshletCount], 0);
    if (lane == 0u) {
        mayShow = 1u - job.cullsHidden;
        hasLarge = 0u;
    }
    large[lane % 16u] = 0u;
    barrier();
    if (job.cullsHidden != 0u) {
        lookForGaps(state, lane);
    }
    barrier();
    bool isDrawn = group >> job.splitBits < job.slotCount && mayShow != 0u;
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
    for (uint i = lane + 64u * (group & ((1u << job.splitBits) - 1u)); i < counts >> 16u; i += 64u << job.splitBits) {
        uvec3 which = pointsOf(triangles[first + i]);
        ivec2 apart = (cellAt(which.x) ^ cellAt(which.y)) | (cellAt(which.x) ^ cellAt(which.z));
        left |= apart.x != 0 && apart.y != 0 ? 1u << i / 64u : 0u;
    }
    uint firstId = trianglesPerMeshlet * (job.firstSlot + slot + 1u);
    for (; left != 0u; left &= left - 1u) {
        uint triangle = lane + 64u * uint(findLSB(left));
        rasterise(triangles[first + triangle], firstId, triangle);
    }
    barrier();
    // Each team of 16 threads takes every fourth of the large triangles.
    uint word = hasLarge == 0u ? 16u : 0u;
    uint bits = 0u;
    while (bits != 0u || word < 16u) {
        while (bits == 0u && word < 16u) {
            bits = large[word++] & 0x11111111u << lane / 16u;
        }
        if (bits != 0u) {
            uint triangle = 32u * (word - 1u) + uint(findLSB(bits));
            rasteriseLarge(triangles[first + triangle], firstId + triangle, lane % 16u);
        }
        bits &= bits - 1u;
    }
}
