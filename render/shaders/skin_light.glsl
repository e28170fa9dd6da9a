// The light that falls on skin, to be blurred. Other materials only hide it.
#include "diffuse.glsl"

layout(location = 0) out vec4 light; // Alpha is (profile + 1) / 8, and so 0 where there is no skin.
layout(location = 1) out vec4 depth;

void main() {
    Sunlit sun = sunlit();
    cutAway(baseColour().a);
    light = material.skinProfile < 0 ? vec4(0) : vec4(sun.diffuse, float(material.skinProfile + 1) / 8.0);
    depth = vec4(sun.depth);
}
