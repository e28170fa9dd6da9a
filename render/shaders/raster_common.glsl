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

// The weights of a triangle's corners at a pixel's centre, with perspective.
vec3 weightsAt(ivec2 screen[3], vec3 overW, ivec2 pixel) {
    ivec2 centre = 256 * pixel + 128;
    ivec2 a = screen[0] - centre;
    ivec2 b = screen[1] - centre;
    ivec2 c = screen[2] - centre;
    vec3 weights = vec3(b.x * c.y - b.y * c.x, c.x * a.y - c.y * a.x, a.x * b.y - a.y * b.x) * overW;
    float sum = weights.x + weights.y + weights.z;
    return sum != 0.0 ? weights / sum : vec3(1.0 / 3.0);
}
uint pixelCount() {
    return uint(frame.size.x) * uint(frame.size.y);
}
