// What a pass knows of the frame. Mirrors FrameUniforms in uniforms.h.
layout(std140, binding = 0) uniform FrameBlock {
    mat4 toClip;
    mat4 toShadow;
    mat4 toRay;
    mat4 motionToClip[2];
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

    vec3 crowdOrigin;
    float crowdSpacing;
    float crowdPhase;
    float crowdPhaseSpread;
    uint crowdSeed;
    int crowdColumns;
    int vatFrames;
    int vatFramesPerLayer;
    vec2 size;
    int vatRowsPerFrame;
    float previousCrowdPhase;
    float motionGain;
    float focalLength;
    int scattering;
}
frame;
