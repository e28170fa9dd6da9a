// What shading a mesh's pixel starts from. With COMPUTED defined, raster_shade.glsl fills it in; otherwise the
// hardware does. The fields mirror MaterialUniforms in uniforms.h.
#ifndef MATERIAL_GLSL
#define MATERIAL_GLSL
#include "frame.glsl"
#include "impostor.glsl"

#define MATERIAL_FIELDS                                                                                                \
    vec4 baseColour;                                                                                                   \
    vec3 emissive;                                                                                                     \
    float alphaCutoff;                                                                                                 \
    vec4 skin;                                                                                                         \
    int baseColourUvs;                                                                                                 \
    int metallicRoughnessUvs;                                                                                          \
    int normalUvs;                                                                                                     \
    int emissiveUvs;                                                                                                   \
    int occlusionUvs;                                                                                                  \
    int tintMaskUvs;                                                                                                   \
    float metallic;                                                                                                    \
    float roughness;                                                                                                   \
    float normalScale;                                                                                                 \
    float occlusionStrength;                                                                                           \
    float tintWeight;                                                                                                  \
    int isBlended;                                                                                                     \
    int mesh;                                                                                                          \
    int firstVertex;                                                                                                   \
    int isImpostor;                                                                                                    \
    int padding;

// How a surface's values change from one pixel to the next, across and down.
struct Slopes {
    mat2x3 position;
    mat2x4 uvs;
    bool front;
};

#ifdef COMPUTED
struct Material {
    MATERIAL_FIELDS
};
Material material;
vec3 worldPosition;
vec3 worldNormal;
vec4 vertexColour;
vec4 uvs;
vec4 tintedColour;
Slopes computed;

Slopes slopes() {
    return computed;
}
#else
layout(std140, binding = 1) uniform MaterialBlock{MATERIAL_FIELDS} material;
layout(location = 0) in vec3 worldPosition;
layout(location = 1) in vec3 worldNormal;
layout(location = 2) in vec4 vertexColour;
layout(location = 3) in vec4 uvs;          // The first set, then the second.
layout(location = 4) in vec4 tintedColour; // The vertex colour with the instance's tint, then the curvature.

Slopes slopes() {
    return Slopes(mat2x3(dFdx(worldPosition), dFdy(worldPosition)), mat2x4(dFdx(uvs), dFdy(uvs)), gl_FrontFacing);
}
#endif

layout(binding = 2) uniform sampler2D baseColourMap;
layout(binding = 3) uniform sampler2D metallicRoughnessMap;
layout(binding = 4) uniform sampler2D normalMap;
layout(binding = 5) uniform sampler2D emissiveMap;
layout(binding = 20) uniform sampler2D occlusionMap;
layout(binding = 21) uniform sampler2D tintMask;

// On an impostor's card, the normal points at the viewer, and the second UVs are its tile and its depth in world units.
vec4 impostorTexel(sampler2D map) {
    return texelFetch(map, cardTexel(int(uvs.z + 0.5), uvs.xy), 0);
}

// Where the surface is: an impostor's lies above or below its card.
vec3 surfacePosition() {
    vec3 position = worldPosition;
    if (material.isImpostor != 0) {
        position += worldNormal * (uvs.w * heightAboveCard(impostorTexel(normalMap)));
    }
    return position;
}

// Samples a map by its set of UVs, counted from 1; with 0 there is no map, and 3 is an impostor's. Devices only
// approximate the level of detail, each in its own way, so it is computed here.
vec4 sampleMap(sampler2D map, int set) {
    vec4 texel = vec4(1);
    if (set == 3) {
        texel = impostorTexel(map);
    } else if (set != 0) {
        vec2 size = vec2(textureSize(map, 0));
        mat2x4 steps = slopes().uvs;
        vec2 across = (set == 2 ? steps[0].zw : steps[0].xy) * size;
        vec2 down = (set == 2 ? steps[1].zw : steps[1].xy) * size;
        texel = textureLod(map, set == 2 ? uvs.zw : uvs.xy,
                           0.5 * log2(max(max(dot(across, across), dot(down, down)), 1e-6)));
    }
    return texel;
}

// A material at one point, with its maps applied.
struct Finish {
    vec3 colour;
    vec3 glow;
    float metallic;
    float roughness;
    float occlusion;
};

Finish finishOf() {
    vec3 tint =
        mix(vertexColour.rgb, tintedColour.rgb, material.tintWeight * sampleMap(tintMask, material.tintMaskUvs).r);
    vec4 factors = sampleMap(metallicRoughnessMap, material.metallicRoughnessUvs);
    return Finish(material.baseColour.rgb * sampleMap(baseColourMap, material.baseColourUvs).rgb * max(tint, 0.0),
                  material.emissive * sampleMap(emissiveMap, material.emissiveUvs).rgb, material.metallic * factors.b,
                  material.roughness * factors.g,
                  mix(1.0, sampleMap(occlusionMap, material.occlusionUvs).r, material.occlusionStrength));
}

const float solidAlpha = 0.998; // Mirrors core/playback/frame/frame.h.

float surfaceAlpha() {
    return material.baseColour.a * sampleMap(baseColourMap, material.baseColourUvs).a * vertexColour.a;
}

#ifndef CUTOFF_IF_BLENDED
#define CUTOFF_IF_BLENDED material.alphaCutoff
#endif

// A shader that may discard loses the early depth test, so only the _cut ones do. Call it after any derivative.
void cutAway() {
#ifdef CUT_OUT
    bool isThere = surfaceAlpha() >= (material.isBlended != 0 ? CUTOFF_IF_BLENDED : material.alphaCutoff);
    gl_FragDepth = gl_FragCoord.z;
    if (material.isImpostor != 0) {
        vec4 clip = frame.viewToClip * vec4(surfacePosition(), 1);
        gl_FragDepth = clip.z / clip.w;
        isThere = isOnCard(uvs.xy) && impostorTexel(normalMap).a > 0.0;
    }
    if (!isThere) {
        discard;
    }
#endif
}

#endif
