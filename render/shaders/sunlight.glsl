// The fraction of the sunlight, from 0 to 1, that reaches a point.
layout(binding = 6) uniform highp sampler2DShadow shadowMap;

float sunlight(vec3 position, vec3 normal) {
    vec3 clip = (frame.toShadow * vec4(position + (2.5 * normal + frame.toSun) * frame.shadowTexel, 1)).xyz;
    if (max(abs(clip.x), abs(clip.y)) >= 0.995) {
        return 1.0;
    }
    vec3 at = vec3(0.5 + 0.5 * clip.x, 0.5 - 0.5 * clip.y, clamp(clip.z, 0.0, 1.0));
    float apart = 0.5 / float(textureSize(shadowMap, 0).x);
    return 0.25 * (textureLod(shadowMap, at + vec3(-apart, -apart, 0), 0.0) +
                   textureLod(shadowMap, at + vec3(apart, -apart, 0), 0.0) +
                   textureLod(shadowMap, at + vec3(-apart, apart, 0), 0.0) +
                   textureLod(shadowMap, at + vec3(apart, apart, 0), 0.0));
}
