vec3 unitOr(vec3 v, vec3 fallback) {
    float squared = dot(v, v);
    return squared > 1e-36 ? v * inversesqrt(squared) : fallback;
}

// Streams hold three floats a vertex with no padding, which an array of vec3 would add.
#define LOAD3(array, at) vec3(array[at], array[(at) + 1u], array[(at) + 2u])
#define STORE3(array, at, v)                                                                                           \
    array[at] = (v).x;                                                                                                 \
    array[(at) + 1u] = (v).y;                                                                                          \
    array[(at) + 2u] = (v).z
