// Places a vertex: as its streams have it, or with VAT defined, from a bake. MOTION adds where it was a frame ago.
#include "common.glsl"
#include "frame.glsl"
#ifdef VAT
#include "vat.glsl"
#endif

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 colour;
layout(location = 3) in vec4 lookups; // UV, then the texel within a baked frame.

layout(location = 0) out vec3 worldPosition;
layout(location = 1) out vec3 worldNormal;
layout(location = 2) out vec3 tint;
layout(location = 3) out vec2 uv;

#ifdef MOTION
layout(location = 4) in vec3 previousPosition;
layout(location = 4) out vec3 worldBefore;
layout(location = 5) flat out ivec2 source;
#endif

void main() {
    vec3 posed = position;
    vec3 posedNormal = normal;
#ifdef VAT
    playVat(gl_InstanceIndex, frame.crowdPhase, ivec2(lookups.zw), posed, posedNormal);
#endif
    worldPosition = posed;
    worldNormal = posedNormal;
    tint = colour;
    uv = lookups.xy;
    gl_Position = frame.toClip * vec4(posed, 1);
#ifdef MOTION
    vec3 before = previousPosition;
#ifdef VAT
    playVat(gl_InstanceIndex, frame.previousCrowdPhase, ivec2(lookups.zw), before, posedNormal);
#endif
    worldBefore = before;
    source = ivec2(gl_InstanceIndex, gl_VertexIndex);
#endif
}
