// A cell is 2 x 2 of the picture's pixels. Its texel has its occlusion, and then the logarithm of its depth in 24 bits.
#include "frame.glsl"

const vec3 depthDigits = vec3(65536, 256, 1);
const float stepsPerOctave = 16777216.0 / 48.0;

vec4 packCell(float occlusion, float depth) {
    uint steps = uint(clamp((log2(depth / frame.depthRange.x) + 16.0) * stepsPerOctave, 0.0, 16777215.0));
    return vec4(roundEven(255.0 * occlusion), (uvec3(steps) >> uvec3(16, 8, 0)) & 255u) / 255.0;
}

float cellDepth(vec4 cell) {
    return frame.depthRange.x * exp2(dot(roundEven(255.0 * cell.yzw), depthDigits) / stepsPerOctave - 16.0);
}
