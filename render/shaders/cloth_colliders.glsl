// Contacts of a garment's particles, edges and triangles with its colliders.
#include "cloth_proximity.glsl"

struct Collider {
    vec4 from; // Each end has its radius in w.
    vec4 to;
    vec4 rotation;
};

// A collider after `done` substeps of the step.
Collider colliderAt(uint index, uint done) {
    uint at = headerVectors + 3u * garment.jointCount + 6u * index;
    float fraction = float(done) / float(garment.substeps);
    return Collider(mix(given(at), given(at + 3u), fraction), mix(given(at + 1u), given(at + 4u), fraction),
                    normalize(mix(given(at + 2u), given(at + 5u), fraction)));
}

bool isCapsule(Collider collider) {
    return collider.to.w > 0.5 * planeRadius;
}

bool isBox(Collider collider) {
    return collider.to.w < 0.5 * (planeRadius + boxRadius);
}

vec3 turned(vec4 q, vec3 v) {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

vec3 unturned(vec4 q, vec3 v) {
    return turned(vec4(-q.xyz, q.w), v);
}

vec3 inBoxAxes(Collider box, vec3 point) {
    return unturned(box.rotation, point - 0.5 * (box.from.xyz + box.to.xyz));
}

float distanceTo(Collider collider, vec3 point) {
    vec4 nearest = mix(collider.from, collider.to, nearestAlong(point, collider.from.xyz, collider.to.xyz));
    float outside = distance(point, nearest.xyz) - nearest.w;
    if (isBox(collider)) {
        outside = -smallestOf(abs(inBoxAxes(collider, collider.to.xyz)) - abs(inBoxAxes(collider, point)));
    } else if (!isCapsule(collider)) {
        outside = dot(point - collider.from.xyz, unitOr(collider.to.xyz - collider.from.xyz, vec3(0)));
    }
    return outside;
}

// How deep a particle's pin holds it in a collider. Cloth leaves a capsule sideways, in a straight line.
float depthHeldIn(Collider collider, uint particle) {
    vec3 pin = POSITION(anchorOf(particle)).xyz;
    vec4 nearest = mix(collider.from, collider.to, nearestAlong(pin, collider.from.xyz, collider.to.xyz));
    float fromAxis = length(vec4(pin - nearest.xyz, constantsOf(particle, anchorDistanceEdgeAndOriginal).y));
    return isCapsule(collider) ? max(nearest.w + garment.clearance - fromAxis, 0.0)
                               : depthHeld(particle, garment.clearance - distanceTo(collider, pin));
}
// Notes which colliders a particle's edges and triangles may meet before the next search. Bit n stands for the
// colliders n, n + 32 and so on.
void searchColliders(uint particle) {
    vec3 start = BEFORE(particle).xyz;
    float moved = distance(POSITION(particle).xyz, start);
    float edge = constantsOf(particle, anchorDistanceEdgeAndOriginal).z;
    uint mask = 0u;
    for (uint index = 0u; index < garment.colliderCount; ++index) {
        Collider was = colliderAt(index, substep);
        Collider now = colliderAt(index, substep + 1u);
        float swept = max(distance(was.from.xyz, now.from.xyz), distance(was.to.xyz, now.to.xyz));
        float radius = min(was.from.w, was.to.w);
        float reach = radius + garment.clearance + 0.2 * edge + 1.5 * float(substepsBetweenSearches) * (swept + moved);
        float away = max(distanceTo(was, start) + radius, 0.0);
        mask |= !isCapsule(was) || away * away < reach * reach + 0.4 * edge * edge ? 1u << (index % 32u) : 0u;
    }
    scratch[garment.nearAt + particle] = mask;
}

// The normal of the face of a box that a particle began nearest to, and its depth if its path goes in through that.
vec4 faceEntered(Collider was, Collider box, vec3 start, vec3 end) {
    vec3 reach = abs(inBoxAxes(box, box.to.xyz)) + garment.clearance;
    vec3 before = inBoxAxes(was, start);
    vec3 now = inBoxAxes(box, end);
    vec3 beyond = abs(before) - reach;
    vec3 axis = beyond.y > beyond.x ? vec3(0, 1, 0) : vec3(1, 0, 0);
    axis = beyond.z > dot(beyond, axis) ? vec3(0, 0, 1) : axis;
    vec3 outward = dot(before, axis) < 0.0 ? -axis : axis;
    float depth = dot(reach, axis) - dot(now, outward);
    float outside = max(dot(beyond, axis), 0.0);
    vec3 entry = mix(before, now, outside / max(outside + depth, 1e-12));
    return vec4(turned(box.rotation, outward), all(lessThanEqual(abs(entry) * (1.0 - axis), reach)) ? depth : 0.0);
}

// Moves the point of the cloth that `weights` of three particles give out of a collider. For a capsule, `along` is the
// nearest place on its axis.
void touch(uvec3 at, vec3 weights, uint index, Collider collider, float along, mat2x3 slides) {
    mat3x4 x = mat3x4(POSITION(at.x), POSITION(at.y), POSITION(at.z));
    vec3 point = (x * weights).xyz;
    vec3 start = (mat3x4(BEFORE(at.x), BEFORE(at.y), BEFORE(at.z)) * weights).xyz;
    Collider was = colliderAt(index, substep);
    vec4 axis = mix(collider.from, collider.to, along);
    vec3 before = start - mix(was.from.xyz, was.to.xyz, along);
    float radius = axis.w + garment.clearance;
    if (isCapsule(collider) && isClear(before, point - axis.xyz, radius)) {
        return;
    }
    float held = 0.0;
    for (uint i = 0u; i < 3u; ++i) {
        if (weights[i] > 0.0) {
            held += weights[i] * depthHeldIn(collider, at[i]);
        }
    }
    vec4 contact; // The normal, and the depth.
    if (isCapsule(collider)) {
        // A limb that goes through the pins must be let through the cloth beside them.
        contact.xyz = partingNormal(held > 0.0 ? vec3(0) : before, point - axis.xyz, slides, radius);
        contact.w = radius - dot(point - axis.xyz, contact.xyz);
    } else if (isBox(collider)) {
        contact = faceEntered(was, collider, start, point);
    } else {
        contact.xyz = unitOr(collider.to.xyz - collider.from.xyz, vec3(0));
        contact.w = garment.clearance - dot(point - collider.from.xyz, contact.xyz);
    }
    if (contact.w > held) {
        vec3 surfaceBefore =
            was.from.xyz + turned(was.rotation, unturned(collider.rotation, point - collider.from.xyz));
        vec3 move = contactMove(contact.xyz, contact.w - held, surfaceBefore - start) /
                    max(dot(weights * weights, vec3(x[0].w, x[1].w, x[2].w)), leastLeverage);
        // A particle that is named twice has its weight the first time, so that one is written last.
        push(at.z, x[2], move * weights.z);
        push(at.y, x[1], move * weights.y);
        push(at.x, x[0], move * weights.x);
    }
}

void limitLength(uvec2 at, float longest) {
    vec4 a = POSITION(at.x);
    vec4 b = POSITION(at.y);
    if (distance(a.xyz, b.xyz) > longest) {
        vec3 by = (b.xyz - a.xyz) * ((1.0 - longest / distance(a.xyz, b.xyz)) / (a.w + b.w));
        push(at.x, a, by);
        push(at.y, b, -by);
    }
}

// Collides a particle, an edge or a triangle. `at` has `corners` particles, and then repeats the first.
void collideWithNear(uvec3 at, uint corners) {
    uint mask = scratch[garment.nearAt + at.x] | scratch[garment.nearAt + at.y] | scratch[garment.nearAt + at.z];
    // Cloth that has caught on a limb lets it through, rather than tear.
    mat3 x = mat3(POSITION(at.x).xyz, POSITION(at.y).xyz, POSITION(at.z).xyz);
    float longest =
        max(dot(x[1] - x[0], x[1] - x[0]), max(dot(x[2] - x[0], x[2] - x[0]), dot(x[2] - x[1], x[2] - x[1])));
    float caught = 1.3 * constantsOf(at.x, anchorDistanceEdgeAndOriginal).z;
    mask = longest > caught * caught * (corners == 3u ? 2.0 : 1.0) ? 0u : mask;
    uint index = uint(findLSB(mask));
    uint end = 0u; // A triangle meets each end of a capsule in turn.
    while (mask != 0u) {
        Collider collider = colliderAt(index, substep + 1u);
        vec3 a = POSITION(at.x).xyz;
        vec3 b = POSITION(at.y).xyz;
        vec3 c = POSITION(at.z).xyz;
        vec3 weights = vec3(1, 0, 0);
        float along = float(end);
        // A chord of length l dips into a circle of radius r by l² / 8r. Within the clearance, its ends are enough.
        bool meets = isCapsule(collider) && longest > 8.0 * min(collider.from.w, collider.to.w) * garment.clearance;
        if (corners == 1u) {
            along = nearestAlong(a, collider.from.xyz, collider.to.xyz);
            meets = true;
        } else if (meets && corners == 2u) {
            vec2 nearest = nearestBetween(a, b, collider.from.xyz, collider.to.xyz);
            weights = vec3(1.0 - nearest.x, nearest.x, 0);
            along = nearest.y;
            meets = nearest.x > 0.0 && nearest.x < 1.0;
        } else if (meets) {
            weights = footWeights(mix(collider.from.xyz, collider.to.xyz, along), a, b, c);
            meets = smallestOf(weights) > 0.0;
        }
        if (meets) {
            touch(at, weights, index, collider, along,
                  mat2x3(b - a, c - a + slideOf(collider.from.xyz, collider.to.xyz, along)));
        }
        end = corners == 3u ? 1u - end : 0u;
        index += end == 0u ? 32u : 0u;
        if (index >= garment.colliderCount) {
            mask &= mask - 1u;
            index = uint(findLSB(mask));
        }
    }
}
