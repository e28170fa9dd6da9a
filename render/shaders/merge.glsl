// Brings what the compute rasteriser drew into a pass. Where it drew nothing the depth is 1, which fails the test.
layout(binding = 0) uniform highp sampler2D depths;

void mergeDepth() {
    gl_FragDepth = texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r;
}

#ifndef DEPTH_ONLY
layout(binding = 1) uniform highp sampler2DArray results;

vec4 computed(int layer) {
    return texelFetch(results, ivec3(gl_FragCoord.xy, layer), 0);
}
#endif
