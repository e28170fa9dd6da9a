#include "core/assets/cloth/solver/collider_contacts.h"

#include <bit>

namespace rigkiln {
namespace {

float squared(glm::vec3 vector) {
    return glm::dot(vector, vector);
}
struct BoxFace {
    glm::vec3 normal{0};
    float depth = 0;
};

/// The face of a box that a particle began nearest to, if its path goes in through that.
BoxFace faceEntered(const PosedCollider& from, const PosedCollider& to, glm::vec3 start, glm::vec3 end,
                    float clearance) {
    const glm::vec3 half = glm::abs(to.inBoxAxes(to.to)) + clearance;
    const glm::vec3 before = from.inBoxAxes(start);
    const glm::vec3 now = to.inBoxAxes(end);
    const glm::vec3 beyond = glm::abs(before) - half;
    const int axis = std::ranges::max({0, 1, 2}, {}, [&](int own) { return beyond[own]; });
    glm::vec3 outward(0);
    outward[axis] = before[axis] < 0 ? -1 : 1;
    const float depth = half[axis] - glm::dot(now, outward);
    const float outside = std::max(beyond[axis], 0.0f);
    const glm::vec3 entry = glm::mix(before, now, outside / std::max(outside + depth, 1e-12f));
    const bool enters = glm::all(glm::lessThanEqual(glm::abs(entry) * (1.0f - glm::abs(outward)), half));
    return {to.rotation * outward, enters ? depth : 0};
}

} // namespace

ColliderContacts::ColliderContacts(const Garment& garment, std::span<glm::vec4> x, std::span<const glm::vec4> before)
    : garment_(garment), x_(x), before_(before), near_(x.size()) {}

void ColliderContacts::beginSubstep(const ClothStep& step, int substep, float friction) {
    const auto count = static_cast<float>(garment_.parameters.substeps);
    from_.clear();
    to_.clear();
    reaches_.clear();
    for (const auto& [first, last] : std::views::zip(step.collidersBefore, step.pose->colliders)) {
        from_.push_back(between(first, last, static_cast<float>(substep) / count));
        to_.push_back(between(first, last, static_cast<float>(substep + 1) / count));
        const float swept = std::max(glm::distance(first.from, last.from), glm::distance(first.to, last.to)) / count;
        reaches_.push_back(std::max(to_.back().fromRadius, to_.back().toRadius) + garment_.parameters.clearance() +
                           swept);
    }
    floor_ = step.pose->floor;
    floorMotion_ = step.pose->floorVelocity * (step.seconds / count);
    friction_ = friction;
}

void ColliderContacts::search() {
    std::ranges::fill(near_, 0);
    std::vector<float> margins(to_.empty() ? 0 : x_.size());
    for (std::size_t i = 0; i < margins.size(); ++i) {
        margins[i] = garment_.parameters.clearance() + 0.2f * garment_.particles[i].longestEdge +
                     1.5f * substepsPerSearch * glm::distance(x_[i], before_[i]);
    }
    for (std::size_t index = 0; index < to_.size(); ++index) {
        const PosedCollider& collider = from_[index];
        const float swept =
            std::max(glm::distance(collider.from, to_[index].from), glm::distance(collider.to, to_[index].to));
        const float radius = std::min(collider.fromRadius, collider.toRadius);
        const std::uint32_t bit = 1U << (index % 32);
        const glm::vec3 middle = collider.pointAt(0.5f);
        const float extent = glm::distance(collider.from, middle) + std::abs(collider.fromRadius - collider.toRadius);
        for (std::size_t i = 0; i < x_.size(); ++i) {
            const float edge = garment_.particles[i].longestEdge;
            const float reach = radius + 1.5f * substepsPerSearch * swept + margins[i];
            // An edge dips towards a round collider by less than its length, as a chord does.
            const auto isNear = [&] {
                const float away = std::max(collider.distanceTo(before_[i]) + radius, 0.0f);
                return away * away < reach * reach + 0.4f * edge * edge;
            };
            const float bound = extent + reach + edge;
            if (collider.shape != ColliderShape::Capsule ||
                (squared(glm::vec3(before_[i]) - middle) < bound * bound && isNear())) {
                near_[i] |= bit;
            }
        }
    }
}

void ColliderContacts::forEachNear(std::uint32_t mask, const auto& visit) const {
    for (; mask != 0; mask &= mask - 1) {
        for (std::size_t index = std::countr_zero(mask); index < to_.size(); index += 32) {
            visit(index, to_[index]);
        }
    }
}

bool ColliderContacts::isCaught(std::uint32_t particle, float squaredLength) const {
    const float longest = caughtLength * garment_.particles[particle].longestEdge;
    return squaredLength > longest * longest;
}
bool ColliderContacts::fitsBetween(const PosedCollider& collider, float squaredLength) const {
    // A chord of length l dips into a circle of radius r by l² / 8r.
    return collider.shape == ColliderShape::Capsule &&
           squaredLength > 8 * std::min(collider.fromRadius, collider.toRadius) * garment_.parameters.clearance();
}
float ColliderContacts::depthHeld(const Point& point, const PosedCollider& collider) const {
    float held = 0;
    for (int i = 0; i < 3; ++i) {
        const Particle& particle = garment_.particles[point.particles[i]];
        if (point.weights[i] > 0) {
            held +=
                point.weights[i] * particle.depthHeld(collider, x_[particle.anchor], garment_.parameters.clearance());
        }
    }
    return held;
}

void ColliderContacts::pushOut(const Point& point, std::size_t collider, glm::vec3 normal, float depth) {
    if (depth <= 0) {
        return;
    }
    const PosedCollider& from = from_[collider];
    const PosedCollider& to = to_[collider];
    const glm::vec3 surfaceBefore = from.from + from.rotation * (glm::conjugate(to.rotation) * (point.in(x_)-to.from));
    const glm::uvec3 at = point.particles;
    const glm::vec3 shares = point.weights * glm::vec3(x_[at.x].w, x_[at.y].w, x_[at.z].w);
    const glm::vec3 move = contactMove(normal, depth, surfaceBefore - point.in(before_), friction_) /
                           std::max(glm::dot(shares, point.weights), leastLeverage);
    for (int i = 0; i < 3; ++i) {
        x_[at[i]] += glm::vec4(move * shares[i], 0);
    }
}

void ColliderContacts::touchCapsule(const Point& point, std::size_t collider, float along, glm::vec3 firstSlide,
                                    glm::vec3 secondSlide) {
    const PosedCollider& capsule = to_[collider];
    const Approach approach{point.in(before_)-from_[collider].pointAt(along), point.in(x_)-capsule.pointAt(along),
                            firstSlide, secondSlide};
    const float radius = capsule.radiusAt(along) + garment_.parameters.clearance();
    if (approach.isClear(radius)) {
        return;
    }
    // A limb that goes through the pins must be let through the cloth beside them.
    const float held = depthHeld(point, capsule);
    const glm::vec3 normal = held > 0 ? unitOr(approach.now) : approach.normal(radius);
    pushOut(point, collider, normal, radius - held - glm::dot(approach.now, normal));
}

void ColliderContacts::touchPlaneOrBox(std::uint32_t particle, std::size_t collider) {
    const PosedCollider& own = to_[collider];
    const float clearance = garment_.parameters.clearance();
    const BoxFace face = own.shape == ColliderShape::Box
                             ? faceEntered(from_[collider], own, before_[particle], x_[particle], clearance)
                             : BoxFace{unitOr(own.to - own.from), clearance - own.distanceTo(x_[particle])};
    const Point point{glm::uvec3(particle), {1, 0, 0}};
    pushOut(point, collider, face.normal, face.depth - depthHeld(point, own));
}

void ColliderContacts::limitLength(const Constraint& edge) {
    const std::uint32_t a = edge.particles[0];
    const std::uint32_t b = edge.particles[1];
    const glm::vec3 apart(x_[b] - x_[a]);
    if (glm::dot(apart, apart) > edge.rest * edge.rest) {
        const glm::vec4 move(apart * ((1 - edge.rest / glm::length(apart)) / (x_[a].w + x_[b].w)), 0);
        x_[a] += move * x_[a].w;
        x_[b] -= move * x_[b].w;
    }
}

void ColliderContacts::resolveEdge(const Constraint& edge) {
    limitLength(edge);
    const std::uint32_t a = edge.particles[0];
    const std::uint32_t b = edge.particles[1];
    if ((near_[a] | near_[b]) == 0) {
        return;
    }
    const glm::vec3 middle = glm::vec3(x_[a] + x_[b]) / 2.0f;
    const float squaredLength = squared(x_[b] - x_[a]);
    forEachNear(isCaught(a, squaredLength) ? 0 : near_[a] | near_[b], [&](std::size_t index,
                                                                          const PosedCollider& collider) {
        if (!fitsBetween(collider, squaredLength)) {
            return;
        }
        const glm::vec3 nearest = collider.pointAt(nearestAlong(middle, collider.from, collider.to));
        const float reach = reaches_[index] + 0.6f * std::sqrt(squaredLength) + std::sqrt(squared(x_[a] - before_[a]));
        if (squared(middle - nearest) > reach * reach) {
            return;
        }
        const glm::vec2 along = nearestBetween(x_[a], x_[b], collider.from, collider.to);
        if (along.x > 0 && along.x < 1) {
            touchCapsule({{a, b, b}, {1 - along.x, along.x, 0}}, index, along.y, x_[b] - x_[a],
                         slideOf(collider.from, collider.to, along.y));
        }
    });
}

void ColliderContacts::resolveFace(const Constraint& face) {
    const glm::uvec3 at(face.particles[0], face.particles[1], face.particles[2]);
    const std::uint32_t near = near_[at.x] | near_[at.y] | near_[at.z];
    if (near == 0) {
        return;
    }
    const glm::vec3 centre = glm::vec3(x_[at.x] + x_[at.y] + x_[at.z]) / 3.0f;
    const float squaredLength =
        std::max({squared(x_[at.y] - x_[at.x]), squared(x_[at.z] - x_[at.y]), squared(x_[at.x] - x_[at.z])});
    const float ownReach = 0.7f * std::sqrt(squaredLength) + std::sqrt(squared(x_[at.x] - before_[at.x]));
    forEachNear(isCaught(at.x, squaredLength / 2) ? 0 : near, [&](std::size_t index, const PosedCollider& collider) {
        const float reach = reaches_[index] + ownReach;
        for (const float end : {0.0f, 1.0f}) {
            if (fitsBetween(collider, squaredLength) && squared(collider.pointAt(end) - centre) < reach * reach) {
                const glm::vec3 weights = footWeights(collider.pointAt(end), x_[at.x], x_[at.y], x_[at.z]);
                if (smallestOf(weights) > 0) {
                    touchCapsule({at, weights}, index, end, x_[at.y] - x_[at.x], x_[at.z] - x_[at.x]);
                }
            }
        }
    });
}

void ColliderContacts::resolveParticle(std::uint32_t particle) {
    glm::vec4& x = x_[particle];
    if (x.w == 0) {
        return;
    }
    forEachNear(near_[particle], [&](std::size_t index, const PosedCollider& collider) {
        if (collider.shape != ColliderShape::Capsule) {
            touchPlaneOrBox(particle, index);
            return;
        }
        const float along = nearestAlong(x, collider.from, collider.to);
        touchCapsule({glm::uvec3(particle), {1, 0, 0}}, index, along, slideOf(collider.from, collider.to, along),
                     glm::vec3(0));
    });
    if (const float level = floor_ + garment_.parameters.clearance(); x.y < level) {
        const Particle& own = garment_.particles[particle];
        const float depth = std::max(level - x.y - own.depthHeld(level - x_[own.anchor].y), 0.0f);
        x += glm::vec4(contactMove({0, 1, 0}, depth, glm::vec3(x - before_[particle]) - floorMotion_, friction_), 0);
    }
}

} // namespace rigkiln
