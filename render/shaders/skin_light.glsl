// The light that falls on skin, to be blurred. Other materials only hide it.
#define CUTOFF_IF_BLENDED solidAlpha
#include "diffuse.glsl"

layout(location = 0) out vec4 light;  // Alpha is 1 on skin, and 0 elsewhere.
layout(location = 1) out vec4 spread; // How far each channel spreads, then the depth along the view.

void main() {
    Sunlit sun = sunlit();
    cutAway();
    light = material.skin.a < 0.0 ? vec4(0) : vec4(sun.diffuse, 1);
    spread = vec4(material.skin.rgb, sun.depth);
}
