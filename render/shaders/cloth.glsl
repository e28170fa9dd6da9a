// The solver is XPBD: Macklin, Müller and Chentanez, "XPBD: Position-Based Simulation of Compliant Constrained
// Dynamics", 2016.
//
// The parts of a cloth step, as docs/cloth.md gives them. cloth_layout.glsl lays out the
// buffers. The file that includes this one says where positions are kept, with POSITION(particle of the
// garment).
#include "cloth_layout.glsl"
#include "common.glsl"

layout(std140, binding = 0) uniform Step {
    uint inputsAt; // Where this step's inputs start, in vectors.
    uint particleCount;
    // These counts are the largest of any garment. Loops around a barrier run to them, since Direct3D wants
    // those uniform.
    uint substeps;
    uint iterations;
    uint batches;
    uint constraints; // The most constraints in one batch.
}
job;
layout(std430, binding = 2) readonly buffer Table {
    uvec4 table[];
};
layout(std430, binding = 3) readonly buffer Particles {
    uvec4 particles[];
};
layout(std430, binding = 4) readonly buffer Constraints {
    uvec2 constraints[];
};
layout(std430, binding = 5) readonly buffer Inputs {
    vec4 inputs[];
};
layout(std430, binding = 6) buffer State {
    vec4 state[];
};
layout(std430, binding = 7) buffer Lambdas {
    float lambdas[];
};

#define STATE(plane, particle) state[(plane) * job.particleCount + garment.firstParticle + (particle)]

const float unlimited = 1e15;

struct Garment {
    uint firstParticle, particleCount, firstBatch, batchCount;
    uint inputsAt, jointCount, colliderCount, substeps, iterations;
    bool large;
    uint kind;
    float seconds; // The length of a substep, in seconds.
};
Garment garment;

uint garmentWord(uint index, uint word) {
    return table[garmentVectors * index + word / 4u][word % 4u];
}

void chooseGarment(uint index) {
    uint at = job.inputsAt + garmentWord(index, inputsWord);
    vec4 header = inputs[at + kindSecondsFreedomGap];
    garment = Garment(garmentWord(index, firstParticleWord), garmentWord(index, particleCountWord),
                      garmentWord(index, firstBatchWord), garmentWord(index, batchCountWord), at,
                      garmentWord(index, jointCountWord), garmentWord(index, colliderCountWord),
                      garmentWord(index, substepsWord), garmentWord(index, iterationsWord),
                      garmentWord(index, isLargeWord) != 0u, uint(header.x), header.y);
}

vec4 given(uint index) {
    return inputs[garment.inputsAt + index];
}

vec4 constantsOf(uint particle, uint index) {
    return uintBitsToFloat(particles[particleVectors * (garment.firstParticle + particle) + index]);
}

// Skins `value` by a particle's influences. `rowsAt` is where a palette starts among the inputs.
vec3 skin(uint particle, uint rowsAt, vec4 value) {
    vec3 sum = vec3(0);
    for (uint i = 0u; i < influenceCount; ++i) {
        uvec4 pair = particles[particleVectors * (garment.firstParticle + particle) + firstInfluences + i / 2u];
        uvec2 influence = i % 2u == 0u ? pair.xy : pair.zw;
        if (influence.y == 0u) {
            break;
        }
        uint at = rowsAt + 3u * influence.x;
        sum += uintBitsToFloat(influence.y) * (value * mat3x4(given(at), given(at + 1u), given(at + 2u)));
    }
    return sum;
}

// Returns the particle's position, for the caller to keep.
vec4 beginStep(uint particle) {
    vec4 bind = constantsOf(particle, bindAndInverseMass);
    vec4 onSkin = vec4(skin(particle, headerVectors, vec4(bind.xyz, 1)), bind.w);
    vec4 x = garment.kind == resetStep ? onSkin : STATE(positions, particle);
    STATE(targets, particle) = onSkin;
    STATE(targetNormals, particle) = vec4(unitOr(skin(particle, headerVectors + 3u * garment.jointCount,
                                                      vec4(constantsOf(particle, normalAndPullScale).xyz, 0)),
                                                 vec3(0)),
                                          0);
    if (garment.kind != furtherStep) {
        STATE(frameStarts, particle) = x;
    }
    if (garment.kind == resetStep || bind.w == 0.0) {
        STATE(velocities, particle) = vec4(0);
        return onSkin;
    }
    mat3 turn = mat3(given(turnColumns).xyz, given(turnColumns + 1u).xyz, given(turnColumns + 2u).xyz);
    vec3 v = STATE(velocities, particle).xyz;
    STATE(velocities, particle) = vec4(v + turn * v, 0);
    return x + vec4(turn * (x.xyz - given(pivotAndPull).xyz) + given(shiftAndDistanceScale).xyz, 0);
}

void predict(uint particle) {
    vec4 x = POSITION(particle);
    STATE(substepStarts, particle) = x;
    if (x.w > 0.0) {
        vec4 fall = given(gravityAndDamping); // The velocity that gravity adds, with the damping in w.
        vec4 wind = given(windAndDrag);       // The wind's velocity, with the drag in w.
        vec3 v = wind.xyz + (STATE(velocities, particle).xyz * fall.w - wind.xyz) * wind.w + fall.xyz;
        POSITION(particle) = vec4(x.xyz + v * garment.seconds, x.w);
    }
}

// Pinned particles are shared within a batch, so they are never written.
void push(uint particle, vec4 x, vec3 by) {
    if (x.w > 0.0) {
        POSITION(particle) = vec4(x.xyz + x.w * by, x.w);
    }
}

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
    return 2.0 * t * (1.0 - s * (1.0 / 3.0 - s * (0.2 - s * (1.0 / 7.0 - s / 9.0))));
}

float keepAngle(uvec4 at, bool keepsSide, float rest, float alpha, float resisted) {
    mat4 x = mat4(POSITION(at.x), POSITION(at.y), POSITION(at.z), POSITION(at.w));
    vec3 e = x[1].xyz - x[0].xyz;
    vec3 a = x[2].xyz - x[0].xyz;
    vec3 b = x[3].xyz - x[0].xyz;
    vec2 areas = vec2(length(cross(e, a)), length(cross(e, b)));
    vec3 n1 = cross(e, a) / areas.x;
    vec3 n2 = cross(e, b) / areas.y;
    float c = dot(n1, n2);
    vec3 axis = normalize(e);
    float s = dot(cross(n1, n2), axis);
    if (min(areas.x, areas.y) < 1e-12 || (!keepsSide && abs(s) < 1e-6)) {
        return 0.0;
    }
    float side = keepsSide ? 1.0 : sign(s);
    vec3 m1 = side * cross(axis, n1) / areas.x;
    vec3 m2 = -side * cross(axis, n2) / areas.y;
    vec3 g2 = -cross(a, m1) - cross(b, m2);
    vec3 g3 = cross(e, m1);
    vec3 g4 = cross(e, m2);
    vec3 g1 = -g2 - g3 - g4;
    float weight = x[0].w * dot(g1, g1) + x[1].w * dot(g2, g2) + x[2].w * dot(g3, g3) + x[3].w * dot(g4, g4);
    if (weight < 1e-12) {
        return 0.0;
    }
    float error = rest - 3.14159265 + angleOf(side * s, -c);
    error -= keepsSide ? 6.2831853 * round(error / 6.2831853) : 0.0;
    float change = (error - resisted) / (weight + alpha);
    push(at.x, x[0], change * g1);
    push(at.y, x[1], change * g2);
    push(at.z, x[2], change * g3);
    push(at.w, x[3], change * g4);
    return change;
}

void solve(uint kind, uint constraint, bool firstIteration) {
    uvec2 ends = constraints[constraintPairs * constraint];
    vec2 values = uintBitsToFloat(constraints[constraintPairs * constraint + restAndCompliance]);
    if (kind > foldKind) {
        vec4 held = POSITION(ends.y);
        vec3 apart = held.xyz - POSITION(ends.x).xyz;
        if (length(apart) > values.x && held.w > 0.0) {
            POSITION(ends.y) = vec4(held.xyz + apart * (values.x / length(apart) - 1.0), held.w);
        }
        return;
    }
    float alpha = values.y / (garment.seconds * garment.seconds);
    float lambda = firstIteration ? 0.0 : lambdas[constraint];
    // The multiplier is stored even where the constraint is skipped, or the next iteration would read the last
    // substep's.
    lambdas[constraint] =
        lambda + (kind == distanceKind ? keepDistance(ends, values.x, alpha, alpha * lambda)
                                       : keepAngle(uvec4(ends, constraints[constraintPairs * constraint + 1u]),
                                                   kind == foldKind, values.x, alpha, alpha * lambda));
}

vec3 eject(vec3 x, vec3 centre, float radius) {
    float apart = distance(x, centre);
    return apart < radius && apart >= 1e-9 ? centre + (x - centre) * (radius / apart) : x;
}

vec3 confine(uint particle, vec3 x, vec3 target) {
    // Dividing the offset by 1 + pull would put the divider's last bit, a thousandth of a weak pull, into every step.
    float pull =
        given(pivotAndPull).w * constantsOf(particle, normalAndPullScale).w * garment.seconds * garment.seconds;
    if (pull > 0.0) {
        x -= (x - target) * (pull / (1.0 + pull));
    }
    float limit = constantsOf(particle, maxDistanceInX).x;
    limit *= limit < unlimited ? given(shiftAndDistanceScale).w : 1.0;
    float strayed = distance(x, target);
    // The distance is compared by its bits, since a driver may assume that no float is NaN.
    if (floatBitsToUint(strayed) >= floatBitsToUint(unlimited)) {
        x = target;
    } else if (strayed > limit) {
        x = target + (x - target) * (limit / strayed);
    }
    vec4 stops = constantsOf(particle, backstopAndFrontstop);
    vec3 normal = STATE(targetNormals, particle).xyz;
    x = eject(x, target - normal * (stops.x + stops.y), stops.y);
    x = eject(x, target + normal * (stops.z + stops.w), stops.w);
    for (uint i = 0u; i < garment.colliderCount; ++i) {
        vec4 from = given(headerVectors + 6u * garment.jointCount + 2u * i);
        vec4 axis = given(headerVectors + 1u + 6u * garment.jointCount + 2u * i) - from;
        vec4 nearest = from + axis * clamp(dot(x - from.xyz, axis.xyz) / max(dot(axis.xyz, axis.xyz), 1e-18), 0.0, 1.0);
        x = eject(x, nearest.xyz, nearest.w + given(kindSecondsFreedomGap).w);
    }
    return x;
}

void finishSubstep(uint particle, bool last) {
    vec4 target = STATE(targets, particle);
    if (target.w == 0.0) {
        return;
    }
    vec3 x = confine(particle, POSITION(particle).xyz, target.xyz);
    float freedom = last ? given(kindSecondsFreedomGap).z : 1.0;
    STATE(velocities, particle) = vec4((x - STATE(substepStarts, particle).xyz) * (freedom / garment.seconds), 0);
    POSITION(particle) = vec4(freedom < 1.0 ? mix(target.xyz, x, freedom) : x, target.w);
}
