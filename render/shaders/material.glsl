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
}
material;
layout(binding = 2) uniform sampler2D baseColourMap;
layout(binding = 3) uniform sampler2D metallicRoughnessMap;
layout(binding = 4) uniform sampler2D normalMap;
layout(binding = 5) uniform sampler2D emissiveMap;

vec4 baseColour() {
    return material.baseColour * (material.hasTexture.x != 0 ? texture(baseColourMap, uv) : vec4(1));
}

// A shader that may discard loses the early depth test, so only the _cut ones do. Call it after any derivative.
void cutAway(float alpha) {
#ifdef CUT_OUT
    if (alpha < material.alphaCutoff) {
        discard;
    }
#endif
}
