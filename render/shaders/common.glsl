#ifndef COMMON_GLSL
#define COMMON_GLSL

vec3 unitOr(vec3 v, vec3 fallback) {
    float squared = dot(v, v);
    return squared > 1e-36 ? v * inversesqrt(squared) : fallback;
}

// One of four values, evenly spread from 0 to 1, for each pixel of a block of 2 x 2.
float dither(ivec2 pixel) {
    return 0.125 + 0.5 * float((pixel.x ^ pixel.y) & 1) + 0.25 * float(pixel.y & 1);
}
// Mirrors instanceNoise in core/playback/lod/impostors.h.
vec3 instanceNoise(uint index) {
    uint bits = (index + 1u) * 0x9e3779b9u;
    bits = (bits ^ (bits >> 15u)) * 0x85ebca6bu;
    bits ^= bits >> 13u;
    return (vec3((uvec3(bits) >> uvec3(24, 16, 8)) & 255u) + 0.5) / 256.0;
}
// Streams hold three floats a vertex with no padding, which an array of vec3 would add.
#define LOAD3(array, at) vec3(array[at], array[(at) + 1u], array[(at) + 2u])
#define STORE3(array, at, v)                                                                                           \
    array[at] = (v).x;                                                                                                 \
    array[(at) + 1u] = (v).y;                                                                                          \
    array[(at) + 2u] = (v).z

#endif
