// Keeps what lighting a mesh starts from, for a comparison. Floats hold the ids exactly, up to 2^24.
#include "diffuse.glsl"
#include "moved.glsl"

layout(location = 5) flat in ivec2 source; // The instance, and a corner of the triangle.
layout(location = 0) out vec4 ids;         // The mesh plus one, the instance and the corner.
layout(location = 1) out vec4 normalAndDepth;
layout(location = 2) out vec4 skinAndShadow;
layout(location = 3) out vec4 motion;

void main() {
    Sunlit sun = sunlit();
    cutAway(baseColour().a);
    ids = vec4(material.mesh + 1, source, 0);
    normalAndDepth = vec4(sun.normal, sun.depth);
    skinAndShadow = vec4(material.skinProfile < 0 ? vec3(0) : sun.diffuse, sun.unshadowed);
    motion = vec4(moved() * frame.size * vec2(1, -1), 0, 0);
}
