// What a mesh's fragments take. The block mirrors MaterialUniforms in uniforms.h.
layout(location = 0) in vec3 worldPosition;
layout(location = 1) in vec3 worldNormal;
layout(location = 2) in vec3 tint;
layout(location = 3) in vec2 uv;

layout(std140, binding = 1) uniform MaterialBlock {
    vec4 baseColour;
    vec3 emissive;
    float alphaCutoff;
    ivec4 hasTexture;
    float metallic;
    float roughness;
    float normalScale;
    int skinProfile;
    int mesh;
}
material;
layout(binding = 2) uniform sampler2D baseColourMap;
layout(binding = 3) uniform sampler2D metallicRoughnessMap;
layout(binding = 4) uniform sampler2D normalMap;
layout(binding = 5) uniform sampler2D emissiveMap;

// Devices only approximate the level of detail, each in its own way, so it is computed here.
vec4 sampleMap(sampler2D map) {
    vec2 size = vec2(textureSize(map, 0));
    vec2 across = dFdx(uv) * size;
    vec2 down = dFdy(uv) * size;
    return textureLod(map, uv, 0.5 * log2(max(max(dot(across, across), dot(down, down)), 1e-6)));
}

vec4 baseColour() {
    return material.baseColour * (material.hasTexture.x != 0 ? sampleMap(baseColourMap) : vec4(1));
}

// A shader that may discard loses the early depth test, so only the _cut ones do. Call it after any derivative.
void cutAway(float alpha) {
#ifdef CUT_OUT
    if (alpha < material.alphaCutoff) {
        discard;
    }
#endif
}
