#version 440
#extension GL_GOOGLE_include_directive : enable
#include "fog.glsl"
#include "layers.glsl"
#include "lighting.glsl"

layout(binding = 15) uniform highp sampler2D ownDepths;
layout(location = 0) out vec4 result;

// Gives one layer's colour, premultiplied, to be blended under the layers in front.
void main() {
    mat2x3 light = radiance();
    float alpha = surfaceAlpha();
    if (!isLeft(alpha) || isBehind(ownDepths)) {
        discard;
    }
    result = alpha * fogged(toDisplay(light[0] + light[1]), rayAt(gl_FragCoord.xy),
                            dot(worldPosition - frame.eye, frame.toRay[2].xyz));
}
