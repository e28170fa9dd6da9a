#ifdef COMPUTED
vec3 worldBefore;
#else
layout(location = 5) in vec3 worldBefore;
#endif

// Half the change of the point's normalised device coordinates, from now back to the previous frame.
vec2 moved() {
    vec4 now = frame.viewToClip * vec4(worldPosition, 1);
    vec4 before = frame.earlierToClip * vec4(worldBefore, 1);
    return min(now.w, before.w) > 0.0 ? 0.5 * (before.xy / before.w - now.xy / now.w) : vec2(0);
}

vec4 motionColour() {
    return vec4(roundEven(255.0 * vec3(0.5 + frame.motionGain * moved(), 0.5)) / 255.0, 1);
}
