// Writes `pixelAt` to each pixel of a PixelPass: in compute with IN_COMPUTE defined, and otherwise as a fragment.
#ifdef IN_COMPUTE
layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 1, rgba8) uniform writeonly highp image2D result;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, imageSize(result)))) {
        imageStore(result, pixel, pixelAt(pixel));
    }
}
#else
layout(location = 0) out vec4 result;

void main() {
    result = pixelAt(ivec2(gl_FragCoord.xy));
}
#endif
