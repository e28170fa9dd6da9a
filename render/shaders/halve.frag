#version 440

// The mean of four pixels, with halves rounded up.
layout(binding = 0) uniform highp sampler2D large;
layout(location = 0) out vec4 result;

void main() {
    ivec2 at = 2 * ivec2(gl_FragCoord.xy);
    vec4 sum = texelFetch(large, at, 0) + texelFetch(large, at + ivec2(1, 0), 0) +
               texelFetch(large, at + ivec2(0, 1), 0) + texelFetch(large, at + 1, 0);
    result = floor((255.0 * sum + 2.5) / 4.0) / 255.0;
}
