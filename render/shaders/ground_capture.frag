#version 440
#extension GL_GOOGLE_include_directive : enable
#include "ground.glsl"

// The targets of capture.glsl, of which the ground has only a shadow.
layout(location = 0) out vec4 ids;
layout(location = 1) out vec4 normalAndDepth;
layout(location = 2) out vec4 skinAndShadow;
layout(location = 3) out vec4 motion;

void main() {
    Hit hit = hitGround();
    ids = normalAndDepth = motion = vec4(0);
    skinAndShadow = vec4(0, 0, 0, hit.presence > 0.0 ? sunlight(hit.point, vec3(0, 1, 0)) : 1.0);
}
