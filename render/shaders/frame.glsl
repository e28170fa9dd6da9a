// What a pass knows of the frame. Mirrors FrameUniforms in uniforms.h.
#ifndef FRAME_GLSL
#define FRAME_GLSL

layout(std140, binding = 0) uniform FrameBlock {
    mat4 toClip;
    mat4 toRay;
    mat4 viewToClip;
    mat4 earlierToClip;
    mat4 facing;
    mat4 toShadow[3];
    vec4 shadowTexels;
    vec4 viewer;
    vec4 skyDiffuse[9];
    vec3 eye;
    float exposure;
    vec3 toSun;
    float groundRadius;
    vec3 groundCentre;
    float groundCell;
    vec3 sun;
    float skyStrength;
    vec3 floorColour;
    float roughestLevel;
    vec3 backgroundColour;
    float fogDistance;
    vec2 skyTurn;
    vec2 depthRange;
    vec2 size;
    float occlusion;
    float occlusionRadius;
    float motionGain;
    float focalLength;
    int earlier;
    int enlargement;
    int cascadeCount;
    int blends;
    int scattering;
    int toneMapping;
    int background;
    int floorKind;
}
frame;

#endif
