// Starts the compute rasteriser from what the hardware drew, so that what is hidden behind that is never shaded.
#include "frame.glsl"
#include "raster_common.glsl"

layout(local_size_x = 32, local_size_y = 4) in;

layout(std430, binding = 2) buffer Visibility {
    uint visibility[];
};
layout(binding = 3) uniform highp sampler2D drawnDepths;
#ifndef DEPTH_ONLY
layout(binding = 1, rgba8) uniform writeonly highp image2D results;
layout(binding = 4) uniform highp sampler2D drawnColours;
#endif

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, ivec2(frame.size)))) {
        uint at = uint(pixel.y) * uint(frame.size.x) + uint(pixel.x);
        visibility[at] = floatBitsToUint(abs(texelFetch(drawnDepths, pixel, 0).r));
#ifndef DEPTH_ONLY
        visibility[pixelCount() + at] = nothing;
        imageStore(results, pixel, texelFetch(drawnColours, pixel, 0));
#endif
    }
}
