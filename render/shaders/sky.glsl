// The light from all around, laid out as Sky in core/playback/frame/sky.h.
#ifndef SKY_GLSL
#define SKY_GLSL
#include "frame.glsl"

layout(binding = 24) uniform highp sampler2D skyLevels;

vec3 turnedToSky(vec3 v) {
    return vec3(dot(v.xz, vec2(frame.skyTurn.x, -frame.skyTurn.y)), v.y, dot(v.xz, frame.skyTurn.yx));
}

// What a white surface sends back of it.
vec3 ambient(vec3 normal) {
    vec3 n = turnedToSky(normal);
    vec4 light = frame.skyDiffuse[0] + mat3x4(frame.skyDiffuse[1], frame.skyDiffuse[2], frame.skyDiffuse[3]) * n +
                 mat3x4(frame.skyDiffuse[4], frame.skyDiffuse[5], frame.skyDiffuse[6]) * (n * n.yzx) +
                 frame.skyDiffuse[7] * (n.x * n.x - n.z * n.z) + frame.skyDiffuse[8] * (3.0 * n.y * n.y - 1.0);
    return frame.skyStrength * max(light.rgb, 0.0);
}

vec3 reflectedSky(vec3 direction, float roughness) {
    vec3 d = turnedToSky(direction);
    // Devices only approximate acos, most of all near the horizon.
    vec2 uv = vec2(0.5, 0) + vec2(-0.5 * atan(d.x, d.z + 1e-12), atan(length(d.xz), d.y + 1e-12)) / 3.14159265;
    float level = roughness > 0.0 ? frame.roughestLevel - 6.0 * (1.0 - sqrt(min(roughness, 1.0))) : 0.0;
    return frame.skyStrength * textureLod(skyLevels, uv, max(level, 0.0)).rgb;
}

#endif
