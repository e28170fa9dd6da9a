// The fraction of the sunlight, from 0 to 1, that reaches a point.
#include "frame.glsl"

layout(binding = 6) uniform highp sampler2D nearShadows;
layout(binding = 22) uniform highp sampler2D middleShadows;
layout(binding = 23) uniform highp sampler2D farShadows;

// Adds a cascade's share of the light to x, and takes its weight from y, which is the weight that is left.
void addCascade(inout vec2 sum, highp sampler2D map, int cascade, vec3 position, vec3 away) {
    vec3 clip = (frame.toShadow[cascade] * vec4(position + away * frame.shadowTexels[cascade], 1)).xyz;
    float weight = sum.y * clamp((0.99 - max(abs(clip.x), abs(clip.y))) / 0.08, 0.0, 1.0);
    if (weight > 0.0) {
        vec2 at = (0.5 + vec2(0.5, -0.5) * clip.xy) * vec2(textureSize(map, 0));
        float depth = min(clip.z, 1.0);
        vec3 rows;
        for (int y = 0; y < 3; ++y) {
            ivec2 middle = ivec2(at) + ivec2(0, y - 1);
            vec3 texels = vec3(texelFetch(map, middle - ivec2(1, 0), 0).r, texelFetch(map, middle, 0).r,
                               texelFetch(map, middle + ivec2(1, 0), 0).r);
            rows[y] = dot(step(depth, texels), vec3(1.0 - fract(at.x), 1, fract(at.x)));
        }
        sum += weight * vec2(0.25 * dot(rows, vec3(1.0 - fract(at.y), 1, fract(at.y))), -1);
    }
}

// The normal is zero for the floor, which is in no map and needs no offset.
float sunlight(vec3 position, vec3 normal) {
    vec3 away = 2.5 * normal + dot(normal, normal) * frame.toSun;
    vec2 sum = vec2(0, 1);
    if (frame.cascadeCount > 0) {
        addCascade(sum, nearShadows, 0, position, away);
    }
    if (frame.cascadeCount > 1) {
        addCascade(sum, middleShadows, 1, position, away);
    }
    if (frame.cascadeCount > 2) {
        addCascade(sum, farShadows, 2, position, away);
    }
    return sum.x + sum.y;
}
