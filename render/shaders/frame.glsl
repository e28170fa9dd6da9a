// What a pass knows of the frame. Mirrors FrameUniforms in uniforms.h.
layout(std140, binding = 0) uniform FrameBlock {
    mat4 toClip;
    mat4 toShadow;
    mat4 toRay;
    mat4 viewToClip;
    mat4 earlierToClip;
    mat4 facing;
    vec4 skinProfiles[8];
    vec3 eye;
    float shadowTexel;
    vec3 toSun;
    float groundRadius;
    vec3 groundCentre;
    float groundCell;
    vec4 sun;
    vec4 sky;
    vec4 earth;
    vec4 fill;
    vec4 groundColour;
    vec4 lineColour;
    vec4 backdrop;

    vec2 size;
    int earlier;
    float motionGain;
    float focalLength;
    int scattering;
}
frame;
