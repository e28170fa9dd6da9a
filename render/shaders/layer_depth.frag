#version 440
#extension GL_GOOGLE_include_directive : enable
#include "layers.glsl"
#include "material.glsl"

// Finds the nearest translucent surface behind the layer in front.
void main() {
    if (!isLeft(surfaceAlpha())) {
        discard;
    }
}
