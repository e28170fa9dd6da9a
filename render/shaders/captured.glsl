#include "diffuse.glsl"
#include "moved.glsl"

// What lighting a mesh starts from, a target in each column. `source` is the instance and a corner of the triangle;
// floats hold them exactly, up to 2^24.
mat4 captured(ivec2 source) {
    Sunlit sun = sunlit();
    return mat4(vec4(material.mesh + 1, source, 0), vec4(sun.normal, sun.depth),
                vec4(material.skin.a < 0.0 ? vec3(0) : sun.diffuse, sun.unshadowed),
                vec4(moved() * frame.size * vec2(1, -1), 0, 0));
}
