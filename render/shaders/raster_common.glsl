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

uint pixelCount() {
    return uint(frame.size.x) * uint(frame.size.y);
}
