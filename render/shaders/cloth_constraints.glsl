// The solver is XPBD: Macklin, Müller and Chentanez, "XPBD: Position-Based Simulation of Compliant Constrained
// Dynamics", 2016.
#include "cloth_data.glsl"

// These two return the change of the multiplier. `resisted` is alpha times the multiplier so far.
float keepDistance(uvec2 at, float rest, float alpha, float resisted) {
    vec4 a = POSITION(at.x);
    vec4 b = POSITION(at.y);
    float apart = distance(a.xyz, b.xyz);
    if (apart < 1e-9 || a.w + b.w == 0.0) {
        return 0.0;
    }
    float change = (rest - apart - resisted) / (a.w + b.w + alpha);
    vec3 by = (b.xyz - a.xyz) * (change / apart);
    push(at.x, a, -by);
    push(at.y, b, by);
    return change;
}

// Vulkan lets its own atan be 4096 units in the last place out, so small angles come from a series.
float angleOf(float sine, float cosine) {
    if (cosine < 0.88) {
        return atan(sine, cosine);
    }
    float t = sine / (1.0 + cosine); // The tangent of half the angle.
    float s = t * t;
    return 2.0 * t * (1.0 - s * (1.0 / 3.0 - s * (0.2 - s * (1.0 / 7.0 - s * (1.0 / 9.0)))));
}

// The gradients are those of Bridson, Marino and Fedkiw, "Simulation of Clothing with Folds and Wrinkles", 2003: each
// far corner's lies along its triangle's normal, and the edge's ends share the opposite by where those corners stand.
float keepAngle(uvec4 at, bool keepsSide, float rest, float alpha, float resisted) {
    mat4 x = mat4(POSITION(at.x), POSITION(at.y), POSITION(at.z), POSITION(at.w));
    vec3 e = x[1].xyz - x[0].xyz;
    vec3 a = x[2].xyz - x[0].xyz;
    vec3 b = x[3].xyz - x[0].xyz;
    vec3 n1 = cross(e, a);
    vec3 n2 = cross(e, b);
    vec3 squares = vec3(dot(n1, n1), dot(n2, n2), dot(e, e));
    vec3 inverses = inversesqrt(squares);
    float edge = squares.z * inverses.z;
    float c = dot(n1, n2) * inverses.x * inverses.y;
    float s = dot(n1, b) * edge * inverses.x * inverses.y;
    if (min(squares.x, squares.y) < 1e-24 || (!keepsSide && abs(s) < 1e-6)) {
        return 0.0;
    }
    float side = keepsSide ? 1.0 : sign(s);
    vec3 g3 = n1 * (-side * edge * inverses.x * inverses.x);
    vec3 g4 = n2 * (side * edge * inverses.y * inverses.y);
    vec2 feet = vec2(dot(a, e), dot(b, e)) * (inverses.z * inverses.z);
    vec3 g2 = -feet.x * g3 - feet.y * g4;
    vec3 g1 = -g2 - g3 - g4;
    float weight = x[0].w * dot(g1, g1) + x[1].w * dot(g2, g2) + x[2].w * dot(g3, g3) + x[3].w * dot(g4, g4);
    if (weight < 1e-12) {
        return 0.0;
    }
    float error = rest - 3.14159265 + angleOf(side * s, -c);
    error -= keepsSide ? 6.2831853 * round(error * (1.0 / 6.2831853)) : 0.0;
    float change = (error - resisted) / (weight + alpha);
    push(at.x, x[0], change * g1);
    push(at.y, x[1], change * g2);
    push(at.z, x[2], change * g3);
    push(at.w, x[3], change * g4);
    return change;
}

void keepTether(uvec2 at, float rest) {
    vec4 held = POSITION(at.y);
    vec3 apart = held.xyz - POSITION(at.x).xyz;
    if (length(apart) > rest && held.w > 0.0) {
        POSITION(at.y) = vec4(held.xyz + apart * (rest / length(apart) - 1.0), held.w);
    }
}
