// The geometry that contacts with colliders and with other cloth have in common.

// A contact right beside a pin would take a huge move of the free corner, so its leverage counts as this at least.
const float leastLeverage = 0.25;

float nearestAlong(vec3 point, vec3 from, vec3 to) {
    return clamp(dot(point - from, to - from) / max(dot(to - from, to - from), 1e-18), 0.0, 1.0);
}

// Where two segments come nearest, as a fraction along each. Parallel ones meet at the first one's middle.
vec2 nearestBetween(vec3 a0, vec3 a1, vec3 b0, vec3 b1) {
    vec3 u = a1 - a0;
    vec3 v = b1 - b0;
    vec3 n = cross(u, v);
    float bias = 1e-6 * dot(u, u) * dot(v, v) + 1e-30;
    float s = clamp((dot(cross(b0 - a0, v), n) + 0.5 * bias) / (dot(n, n) + bias), 0.0, 1.0);
    float t = nearestAlong(a0 + s * u, b0, b1);
    return vec2(nearestAlong(b0 + t * v, a0, a1), t);
}

// The weights of a triangle's corners that give the foot of `point` on its plane.
vec3 footWeights(vec3 point, vec3 a, vec3 b, vec3 c) {
    vec3 n = cross(b - a, c - a);
    vec2 uv = vec2(dot(cross(point - a, c - a), n), dot(cross(b - a, point - a), n)) / max(dot(n, n), 1e-30);
    return vec3(1.0 - uv.x - uv.y, uv);
}

float smallestOf(vec3 values) {
    return min(values.x, min(values.y, values.z));
}

vec3 slideOf(vec3 from, vec3 to, float along) {
    return along > 0.0 && along < 1.0 ? to - from : vec3(0);
}

// `now` is the offset between two shapes' nearest points, and `before` that of the same points as the substep began.
bool isClear(vec3 before, vec3 now, float apart) {
    return dot(now, now) >= apart * apart && dot(before, now) >= 0.0;
}

// The direction in which to part two shapes, which leads back if they passed through each other. `slides` are the
// directions in which they go on from their nearest points, or zero.
vec3 partingNormal(vec3 before, vec3 now, mat2x3 slides, float apart) {
    vec3 normal = now;
    if (dot(before, now) < 0.0) {
        vec3 u = unitOr(slides[0], vec3(0));
        vec3 v = unitOr(slides[1] - dot(slides[1], u) * u, vec3(0));
        vec3 start = before - dot(before, u) * u - dot(before, v) * v;
        normal = length(mix(start, now, nearestAlong(vec3(0), start, now))) < apart ? start : now;
    }
    return unitOr(normal, vec3(0));
}
