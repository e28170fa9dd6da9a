// Depth peeling, after Everitt, "Interactive Order-Independent Transparency", 2001.
#include "material.glsl"

layout(binding = 13) uniform highp sampler2D solidDepths;
layout(binding = 14) uniform highp sampler2D frontDepths; // The layer in front of this one.

// A few steps of a float near 1: what rounding can do to a depth.
const float depthRounding = 1.0 / 4194304.0;

// Whether this fragment lies behind a layer. A layer of one texel stands for all pixels.
bool isBehind(highp sampler2D layer) {
    ivec2 at = min(ivec2(gl_FragCoord.xy), textureSize(layer, 0) - 1);
    return gl_FragCoord.z > texelFetch(layer, at, 0).r + depthRounding;
}

// Whether this fragment is translucent and in sight, and no layer in front has taken it.
bool isLeft(float alpha) {
    return alpha >= 1.0 - solidAlpha && alpha < solidAlpha && isBehind(frontDepths) && !isBehind(solidDepths);
}
