#version 440
#extension GL_GOOGLE_include_directive : enable
#include "frame.glsl"
#include "raster_common.glsl"

// Copies the depths into a texture, since a graphics stage may read no storage buffer.
layout(local_size_x = 32, local_size_y = 4) in;

layout(binding = 1, r32f) uniform writeonly highp image2D depths;
layout(std430, binding = 2) buffer Visibility {
    uint visibility[];
};

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (all(lessThan(pixel, uvec2(frame.size)))) {
        uint bits = visibility[pixel.y * uint(frame.size.x) + pixel.x];
        imageStore(depths, ivec2(pixel), vec4(bits == nothing ? 1.0 : uintBitsToFloat(bits)));
    }
}
