// The phases of a cloth step, as docs/cloth-solver.md gives them. HAS_CONTACTS adds colliders and contacts of cloth
// with cloth to the floor, which is always there.
#include "cloth_constraints.glsl"
#ifdef HAS_CONTACTS
#include "cloth_colliders.glsl"
#include "cloth_pairs.glsl"
#endif

// Skins `value` by a particle's influences.
vec3 skin(uint particle, vec4 value) {
    vec3 sum = vec3(0);
    for (uint i = 0u; i < influenceCount; ++i) {
        uvec4 pair = wordsOf(particle, firstInfluences + i / 2u);
        uvec2 influence = i % 2u == 0u ? pair.xy : pair.zw;
        if (influence.y == 0u) {
            break;
        }
        uint at = headerVectors + 3u * influence.x;
        sum += uintBitsToFloat(influence.y) * (value * mat3x4(given(at), given(at + 1u), given(at + 2u)));
    }
    return sum;
}

// Poses a particle's target, and returns where the step's carry takes the particle.
vec4 beginStep(uint particle) {
    vec4 bind = constantsOf(particle, bindAndInverseMass);
    vec4 target = vec4(skin(particle, vec4(bind.xyz, 1)), bind.w);
    if ((garment.flags & hasCorrections) != 0u) {
        target.xyz += given(headerVectors + 3u * garment.jointCount + 6u * garment.colliderCount + particle).xyz;
    }
#ifdef HAS_CONTACTS
    if (isCopy(particle)) {
        target.xyz = state[wordsOf(particle, anchorDistanceEdgeAndOriginal).w].xyz;
    }
    if (garment.triangleCount > 0u) {
        takeMove(particle);
    }
#endif
    STATE(targets, particle) = target;
    if ((garment.flags & hasStops) != 0u) {
        vec3 normal = skin(particle, vec4(constantsOf(particle, normalAndPullScale).xyz, 0));
        STATE(targetNormals, particle) = vec4(unitOr(normal, vec3(0)), 0);
    }
    vec4 x = stepKind == resetStep ? target : STATE(positions, particle);
    vec3 v = stepKind == resetStep ? vec3(0) : STATE(velocities, particle).xyz;
    if (stepKind != furtherStep) {
        STATE(frameStarts, particle) = x;
    }
    mat3x4 carry = mat3x4(given(carryRows), given(carryRows + 1u), given(carryRows + 2u));
    STATE(velocities, particle) = vec4(v + vec4(v, 0) * carry, 0);
    return x + vec4(vec4(x.xyz, 1) * carry, 0);
}

// Pins go to their targets in equal parts, over the substeps that are left.
void predict(uint particle) {
    vec4 x = POSITION(particle);
    BEFORE(particle) = x;
    if (x.w > 0.0) {
        x.xyz += (STATE(velocities, particle).xyz * given(velocityChange).w + given(velocityChange).xyz) * seconds;
    } else {
        x.xyz += (STATE(targets, particle).xyz - x.xyz) / float(garment.substeps - substep);
    }
    POSITION(particle) = x;
}

vec3 eject(vec3 x, vec3 centre, float radius) {
    float apart = distance(x, centre);
    return apart < radius && apart >= 1e-9 ? centre + (x - centre) * (radius / apart) : x;
}

vec3 confine(uint particle, vec3 x) {
    vec3 target = STATE(targets, particle).xyz;
    // Dividing the offset by 1 + pull would put the divider's last bit, a thousandth of a weak pull, into every step.
    float pull = garment.pull * constantsOf(particle, normalAndPullScale).w * seconds * seconds;
    if (pull > 0.0) {
        x -= (x - target) * (pull / (1.0 + pull));
    }
    float limit = constantsOf(particle, restAndMaxDistance).w;
    limit *= limit < unlimited ? garment.maxDistanceScale : 1.0;
    if (distance(x, target) > limit) {
        x = target + (x - target) * (limit / distance(x, target));
    }
    if ((garment.flags & hasStops) != 0u) {
        vec4 stops = constantsOf(particle, backstopAndFrontstop);
        vec3 normal = STATE(targetNormals, particle).xyz;
        x = eject(x, target - normal * (stops.x + stops.y), stops.y);
        x = eject(x, target + normal * (stops.z + stops.w), stops.w);
    }
    return x;
}

vec3 keepAboveFloor(uint particle, vec3 x) {
    vec4 ground = given(floorVelocityAndHeight);
    float level = ground.w + garment.clearance;
    if (x.y < level) {
        float depth = max(level - x.y - depthHeld(particle, level - POSITION(anchorOf(particle)).y), 0.0);
        x += contactMove(vec3(0, 1, 0), depth, x - BEFORE(particle).xyz - ground.xyz * seconds);
    }
    return x;
}

vec3 finishSubstep(uint particle, vec3 x) {
    float freedom = substep + 1u == garment.substeps ? given(kindSecondsAndFreedom).z : 1.0;
    vec3 v = (x - BEFORE(particle).xyz) * (freedom / seconds);
    // The length is compared by its bits, since a driver may assume that no float is NaN.
    if (floatBitsToUint(dot(x, x)) >= floatBitsToUint(unlimited * unlimited)) {
        x = STATE(targets, particle).xyz;
        v = vec3(0);
    }
    STATE(velocities, particle) = vec4(v, 0);
    if (freedom < 1.0) {
        x = mix(STATE(targets, particle).xyz, x, freedom);
    }
    return x;
}

void runConstraint(uvec4 phase, uint kind, uint item, uvec4 at, float rest) {
    if (kind == tetherPhase) {
        keepTether(at.xy, rest);
        return;
    }
    float alpha = uintBitsToFloat(phase.w) / (seconds * seconds);
    uint multiplier = garment.multipliersAt + phase.y + item;
    float lambda = (phase.x & readsMultipliers) != 0u ? uintBitsToFloat(scratch[multiplier]) : 0.0;
    if (kind == distancePhase) {
        lambda += keepDistance(at.xy, rest, alpha, alpha * lambda);
    } else {
        lambda += keepAngle(at, kind == foldPhase, rest, alpha, alpha * lambda);
    }
    if ((phase.x & writesMultipliers) != 0u) {
        scratch[multiplier] = floatBitsToUint(lambda);
    }
}

// Whether a phase's items have a third particle.
bool hasWings(uvec4 phase) {
    uint kind = phase.x & kindMask;
    return kind == facePhase || (kind > distancePhase && kind < tetherPhase);
}

// Runs one item of a phase. A constraint has its `members` and its rest value given. Each large function is called in
// one place, or Microsoft's compiler would take minutes.
void runItem(uvec4 phase, uint item, uvec4 members, float rest) {
    uint kind = phase.x & kindMask;
    uvec4 at = hasWings(phase) ? members : members.xyxx;
    at = kind <= facePhase ? at : uvec4(item);
    if ((WORK & constraintWork) != 0u && kind <= tetherPhase) {
        runConstraint(phase, kind, item, at, rest);
        return;
    }
    bool isOfParticles = (WORK & particleWork) != 0u && kind == particlePhase;
    if (isOfParticles && (phase.x & predicts) != 0u) {
        predict(item);
    }
    bool isFree = isOfParticles && POSITION(item).w > 0.0;
    if (isFree && (phase.x & confines) != 0u) {
        POSITION(item).xyz = confine(item, POSITION(item).xyz);
    }
#ifdef HAS_CONTACTS
    bool searches = substep % substepsBetweenSearches == 0u;
    bool isOfPairs = (WORK & pairWork) != 0u;
    bool isOfSurface = (WORK & surfaceWork) != 0u && kind <= facePhase;
    if (isOfParticles && searches && (phase.x & predicts) != 0u) {
        searchColliders(item);
    } else if (isOfPairs && searches && kind == boxPhase) {
        refitBox(phase.y + item);
    } else if (isOfPairs && searches && kind == pairSearchPhase) {
        searchPairs(item);
    } else if (isOfPairs && kind == pairPhase) {
        addContactsOf(item);
    } else if (isOfSurface && kind == edgePhase) {
        limitLength(at.xy, rest);
    } else if (isFree && (phase.x & collides) != 0u && garment.triangleCount > 0u) {
        POSITION(item).xyz += takeMove(item);
    }
    if (isOfSurface || (isFree && (phase.x & collides) != 0u)) {
        collideWithNear(at.xyz, isOfParticles ? 1u : kind - edgePhase + 2u);
    }
#endif
    if (isFree && (phase.x & collides) != 0u) {
        vec4 x = POSITION(item);
        x.xyz = keepAboveFloor(item, x.xyz);
        if ((phase.x & finishes) != 0u) {
            x.xyz = finishSubstep(item, x.xyz);
        }
        POSITION(item) = x;
    }
}
