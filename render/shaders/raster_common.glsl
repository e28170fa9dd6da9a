// What the compute rasteriser's kernels share. Screen space is in 1/256 pixel, with y down, as on the hardware path.
// The visibility buffer holds a depth for each pixel, and then an id for each.
#include "frame.glsl"

const uint nothing = 0xffffffffu;
const uint shaded = 0u; // An id that no later batch can take over.

// An id is the meshlet's place in the batch, from 1, and then the triangle's in the meshlet.
const uint trianglesPerMeshlet = 512u;

ivec2 snapped(vec4 clip) {
    vec2 middle = 128.0 * frame.size;
    return ivec2(roundEven(vec2(clip.x, -clip.y) / clip.w * middle + middle));
}

// Twice the area between an edge and a point, with an exact sign however large it is. Whole pixels and the rest are
// multiplied apart, so that no product overflows.
float wideEdgeAt(ivec2 from, ivec2 to, ivec2 point) {
    ivec2 along = to - from;
    ivec2 whole = (point - from) >> 8;
    ivec2 rest = (point - from) & 255;
    int fine = along.x * rest.y - along.y * rest.x;
    return 256.0 * float(along.x * whole.y - along.y * whole.x + (fine >> 8)) + float(fine & 255);
}

vec3 wideEdgesAt(ivec2 a, ivec2 b, ivec2 c, ivec2 pixel) {
    ivec2 centre = 256 * pixel + 128;
    return vec3(wideEdgeAt(b, c, centre), wideEdgeAt(c, a, centre), wideEdgeAt(a, b, centre));
}

// The weights of a triangle's corners at a pixel's centre, with perspective.
vec3 weightsAt(ivec2 screen[3], vec3 overW, ivec2 pixel) {
    vec3 weights = wideEdgesAt(screen[0], screen[1], screen[2], pixel) * overW;
    float sum = weights.x + weights.y + weights.z;
    return sum != 0.0 ? weights / sum : vec3(1.0 / 3.0);
}
uint pixelCount() {
    return uint(frame.size.x) * uint(frame.size.y);
}
