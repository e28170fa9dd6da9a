#version 440

// The benchmark's baseline; see renderer/plain_instancing.h.
layout(std140, binding = 0) uniform Job {
    mat4 toClip;
    float laps;
    float frames;
}
job;
layout(binding = 1) uniform highp sampler2D positions;
layout(binding = 2) uniform highp sampler2D normals;

layout(location = 0) in vec4 instance; // Its position and its phase.
layout(location = 0) out float light;

void main() {
    float row = float(gl_VertexIndex >> 12) * job.frames + fract(instance.w + job.laps) * (job.frames - 1.0);
    vec2 uv = (vec2(gl_VertexIndex & 4095, row) + 0.5) / vec2(textureSize(positions, 0));
    light = 0.6 + 0.4 * textureLod(normals, uv, 0.0).y;
    gl_Position = job.toClip * vec4(textureLod(positions, uv, 0.0).xyz + instance.xyz, 1);
}
