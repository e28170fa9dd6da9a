// Places a vertex: as its streams have it, or with VAT defined, for an instance of a crowd. MOTION adds where it was a
// frame ago, and which it is.
#include "common.glsl"
#include "frame.glsl"
#ifdef VAT
#include "vat.glsl"
#endif

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 colour;
layout(location = 3) in vec4 ownUvs; // The first set, then the second.
layout(location = 4) in vec3 extras; // The vertex's place within a baked frame, its alpha and its curvature.
#ifdef VAT
layout(location = 5) in uint instance;
#elif defined(MOTION)
layout(location = 5) in vec3 previousPosition;
#endif

// These are described in material.glsl.
layout(location = 0) out vec3 worldPosition;
layout(location = 1) out vec3 worldNormal;
layout(location = 2) out vec4 vertexColour;
layout(location = 3) out vec4 uvs;
layout(location = 4) out vec4 tintedColour;
#ifdef MOTION
layout(location = 5) out vec3 worldBefore;
layout(location = 6) flat out ivec2 source;
#endif

void main() {
#ifdef VAT
    State state = stateOf(instance, 0);
    mat2x3 own = playedVertex(state, position, normal, uint(extras.x), ownUvs);
    uvs = playedUvs;
    vec3 posed = own[0];
    worldNormal = own[1];
    vertexColour = vec4(colour * playedLook.rgb, extras.y);
    tintedColour = vec4(tinted(state, vertexColour.rgb), extras.z);
#else
    vec3 posed = position;
    uvs = ownUvs;
    worldNormal = normal;
    vertexColour = vec4(colour, extras.y);
    tintedColour = vec4(colour, extras.z);
#endif
    worldPosition = posed;
    gl_Position = frame.toClip * vec4(posed, 1);

#if defined(MOTION) && defined(VAT)
    worldBefore = playedPosition(stateOf(instance, frame.earlier), position, uint(extras.x), ownUvs);
    source = ivec2(instance, gl_VertexIndex);
#elif defined(MOTION)
    worldBefore = previousPosition;
    source = ivec2(0, gl_VertexIndex);
#endif
}
