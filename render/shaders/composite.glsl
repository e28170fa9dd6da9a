// Joins what was drawn with occlusion, fog and the surroundings, and takes the mean of each of the picture's pixels.
#include "frame.glsl"
#include "occlusion_cells.glsl"
#include "surroundings.glsl"

layout(binding = 2) uniform highp sampler2D solids; // Alpha is the share of the light that cannot be occluded.
layout(binding = 3) uniform highp sampler2D depths;
layout(binding = 4) uniform highp sampler2D translucents; // Premultiplied.
layout(binding = 5) uniform highp sampler2D cells;

// The share of the sky's light that reaches a surface, from the 4 x 4 cells around it that are about as deep.
float opennessAt(ivec2 pixel, float depth) {
    vec2 sum = vec2(0, 0.01);
    if (frame.occlusion > 0.0 && depth > 0.0) {
        ivec2 size = textureSize(cells, 0);
        ivec2 first = clamp((pixel + 1) / 2 - 2, ivec2(0), max(size - 4, 0));
        for (int i = 0; i < 16; ++i) {
            ivec2 at = first + ivec2(i & 3, i >> 2);
            vec4 cell = texelFetch(cells, min(at, size - 1), 0);
            float apart = 3.0 * (cellDepth(cell) - depth) / max(frame.occlusionRadius, 1e-20);
            sum += all(lessThan(at, size)) ? max(1.0 - apart * apart, 0.0) * vec2(cell.x, 1) : vec2(0);
        }
    }
    return 1.0 - sum.x / sum.y;
}

vec4 pixelAt(ivec2 pixel) {
    int count = frame.enlargement * frame.enlargement;
    float nearest = 1.0;
    for (int i = 0; i < count; ++i) {
        nearest = min(nearest, texelFetch(depths, frame.enlargement * pixel + ivec2(i & 1, i >> 1), 0).r);
    }
    vec2 centre = (vec2(pixel) + 0.5) * float(frame.enlargement);
    bool isBare = nearest >= 1.0;
    float openness = opennessAt(pixel, isBare ? floorDepth(rayAt(centre)) : viewDepth(nearest));
    vec4 sum = vec4(0);
    vec4 colour = vec4(0);
    for (int i = 0; i < count; ++i) {
        ivec2 at = frame.enlargement * pixel + ivec2(i & 1, i >> 1);
        float stored = texelFetch(depths, at, 0).r;
        if (stored < 1.0) {
            vec4 solid = texelFetch(solids, at, 0);
            float kept = pow(mix(solid.a, 1.0, openness), 1.0 / 2.2);
            colour = fogged(kept * solid.rgb, rayAt(vec2(at) + 0.5), viewDepth(stored));
        } else if (i == 0 || !isBare) { // Beside a mesh, the pixel's centre may be in that mesh's shadow.
            colour = surroundings(isBare ? centre : vec2(at) + 0.5, openness);
        }
        vec4 over = frame.blends != 0 ? texelFetch(translucents, at, 0) : vec4(0);
        sum += over + (1.0 - over.a) * colour;
    }
    sum /= float(count);
    return rounded(vec4(sum.rgb / max(sum.a, 1.0 / 255.0), sum.a));
}

#include "each_pixel.glsl"
