// Shows how far each point has moved on the screen since the previous frame.
#include "frame.glsl"
#include "material.glsl"

layout(location = 4) in vec3 worldBefore;
layout(location = 0) out vec4 result;

void main() {
    cutAway(baseColour().a);
    vec4 now = frame.motionToClip[0] * vec4(worldPosition, 1);
    vec4 before = frame.motionToClip[1] * vec4(worldBefore, 1);
    vec2 motion = min(now.w, before.w) > 0.0 ? 0.5 * (before.xy / before.w - now.xy / now.w) : vec2(0);
    result = vec4(0.5 + frame.motionGain * motion, 0.5, 1);
}
