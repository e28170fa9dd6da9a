// What both vertex shaders take and give.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 colour;
layout(location = 3) in vec4 lookups; // UV, then the texel within a baked frame.

layout(location = 0) out vec3 worldPosition;
layout(location = 1) out vec3 worldNormal;
layout(location = 2) out vec3 tint;
layout(location = 3) out vec2 uv;

void emit(vec3 posed, vec3 posedNormal) {
    worldPosition = posed;
    worldNormal = posedNormal;
    tint = colour;
    uv = lookups.xy;
    gl_Position = frame.toClip * vec4(posed, 1);
}
