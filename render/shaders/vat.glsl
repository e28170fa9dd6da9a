// Plays a baked clip for one instance of a crowd.
layout(binding = 7) uniform highp sampler2DArray positionDeltas;
layout(binding = 8) uniform highp sampler2DArray normalDeltas;

uint pcg(uint value) {
    uint state = value * 747796405u + 2891336453u;
    uint word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
    return (word >> 22u) ^ word;
}

ivec3 texelIn(int index, ivec2 texel) {
    return ivec3(texel.x, texel.y + index % frame.vatFramesPerLayer * frame.vatRowsPerFrame,
                 index / frame.vatFramesPerLayer);
}

void playVat(int instance, float clock, ivec2 texel, inout vec3 position, inout vec3 normal) {
    float offset = float(pcg(pcg(frame.crowdSeed) + uint(instance)) >> 8u) / 16777216.0;
    float phase = clock + frame.crowdPhaseSpread * offset;
    float at = (phase > 1.0 ? phase - 1.0 : phase) * float(frame.vatFrames - 1);
    ivec3 before = texelIn(int(at), texel);
    ivec3 after = texelIn(min(int(at) + 1, frame.vatFrames - 1), texel);
    position += mix(texelFetch(positionDeltas, before, 0).xyz, texelFetch(positionDeltas, after, 0).xyz, fract(at));
    normal += mix(texelFetch(normalDeltas, before, 0).xyz, texelFetch(normalDeltas, after, 0).xyz, fract(at));
    position +=
        frame.crowdOrigin + vec3(instance % frame.crowdColumns, 0, instance / frame.crowdColumns) * frame.crowdSpacing;
    normal = unitOr(normal, vec3(0));
}
