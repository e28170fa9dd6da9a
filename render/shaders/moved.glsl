layout(location = 4) in vec3 worldBefore;

// Half the change of the point's normalised device coordinates, from now back to the previous frame.
vec2 moved() {
    vec4 now = frame.motionToClip[0] * vec4(worldPosition, 1);
    vec4 before = frame.motionToClip[1] * vec4(worldBefore, 1);
    return min(now.w, before.w) > 0.0 ? 0.5 * (before.xy / before.w - now.xy / now.w) : vec2(0);
}
