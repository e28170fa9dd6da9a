#version 440

layout(location = 0) in float light;
layout(location = 0) out vec4 result;

void main() {
    result = vec4(vec3(light), 1);
}
