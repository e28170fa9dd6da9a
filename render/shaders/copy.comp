#version 440

// The plainest copy, which the benchmarks also take for the device's bandwidth.
layout(local_size_x = 256) in;

layout(std430, binding = 0) readonly buffer Source {
    uvec4 source[];
};
layout(std430, binding = 1) writeonly buffer Target {
    uvec4 target[];
};

void main() {
    uint index = gl_GlobalInvocationID.x;
    target[index] = source[index];
}
