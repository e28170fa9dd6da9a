// Corners are tested against triangles and edges against edges, as in Bridson, Fedkiw and Anderson, "Robust Treatment
// of Collisions, Contact and Friction for Cloth Animation", 2002.

#include "core/assets/cloth/solver/cloth_contacts.h"

#include "core/assets/cloth/solver/proximity.h"

namespace rigkiln {
namespace {

/// The weights of a pair's particles whose sum is the offset between its nearest points.
glm::vec4 pairWeights(const glm::uvec4& at, bool isOfEdges, std::span<const glm::vec4> x) {
    if (isOfEdges) {
        const glm::vec2 along = nearestBetween(x[at.x], x[at.y], x[at.z], x[at.w]);
        return {1 - along.x, along.x, along.y - 1, -along.y};
    }
    return {1, -footWeights(x[at.x], x[at.y], x[at.z], x[at.w])};
}

glm::vec3 weighted(const glm::uvec4& at, glm::vec4 weights, const auto& valueOf) {
    return weights.x * glm::vec3(valueOf(at.x)) + weights.y * glm::vec3(valueOf(at.y)) +
           weights.z * glm::vec3(valueOf(at.z)) + weights.w * glm::vec3(valueOf(at.w));
}

bool overlap(const Box& a, const Box& b) {
    const glm::vec3 apart = glm::max(a.min - b.max, b.min - a.max);
    return std::max({apart.x, apart.y, apart.z}) <= 0;
}

} // namespace

ClothContacts::ClothContacts(const Garment& garment, std::span<glm::vec4> x, std::span<const glm::vec4> before)
    : garment_(garment), surface_(garment.surface), x_(x), before_(before), boxes_(surface_.nodes.size()),
      reaches_(surface_.triangles.size()), moves_(boxes_.empty() ? 0 : x.size()) {}

glm::vec3 ClothContacts::motionOf(std::uint32_t particle) const {
    return glm::vec3(x_[particle] - before_[particle]) * static_cast<float>(substepsPerSearch);
}

void ClothContacts::refitBoxes() {
    for (std::size_t i = 0; i < boxes_.size(); ++i) {
        Box box;
        if (i < surface_.triangles.size()) {
            for (int corner = 0; corner < 3; ++corner) {
                const std::uint32_t particle = surface_.triangles[i].corners[corner];
                box.add(glm::vec3(before_[particle]));
                box.add(glm::vec3(before_[particle]) + motionOf(particle));
            }
            box = {box.min - 0.75f * surface_.gap, box.max + 0.75f * surface_.gap};
            const glm::uvec3 at = surface_.triangles[i].corners;
            const glm::vec3 motion = motionOf(at.x);
            const float spread = std::max(glm::distance(motion, motionOf(at.y)), glm::distance(motion, motionOf(at.z)));
            reaches_[i] = {motion, 0.75f * surface_.gap + spread +
                                       0.5f * std::min(glm::length(motion) + spread, 0.3f * surface_.edgeLength)};
        }
        for (const Box& child : std::span(boxes_).subspan(surface_.nodes[i].firstChild, surface_.nodes[i].childCount)) {
            box.add(child);
        }
        boxes_[i] = box;
    }
}

bool ClothContacts::mayMeet(const Pair& pair) const {
    const glm::uvec4& at = pair.particles;
    const bool sharesParticle =
        at.x == at.z || at.x == at.w || (pair.isOfEdges ? at.y == at.z || at.y == at.w : at.x == at.y);
    if (sharesParticle || x_[at.x].w + x_[at.y].w + x_[at.z].w + x_[at.w].w == 0) {
        return false;
    }
    const glm::vec4 weights = pairWeights(at, pair.isOfEdges, before_);
    if (!pair.isOfEdges && std::max({weights.y, weights.z, weights.w}) > 0.4f) {
        return false;
    }
    // Either side may be stopped at once by a collider, so their common motion counts too, up to a point.
    const float closing = glm::length(weighted(at, weights, [this](std::uint32_t i) { return motionOf(i); })) +
                          std::min(glm::length(motionOf(at.x)), 0.3f * surface_.edgeLength);
    return glm::length(weighted(at, weights, [this](std::uint32_t i) { return before_[i]; })) <
           1.5f * surface_.gap + closing;
}

bool ClothContacts::listPairs(std::uint32_t first, std::uint32_t second) {
    const auto& [a, ownedByFirst] = surface_.triangles[first];
    const auto& [b, ownedBySecond] = surface_.triangles[second];
    if (!surface_.collidesWithItself && garment_.particles[a.x].isCopy() == garment_.particles[b.x].isCopy()) {
        return false;
    }
    // Along the line between the triangles' centres, most of their corners and edges are plainly too far apart.
    const glm::vec3 axis =
        unitOr(before_[b.x] + before_[b.y] + before_[b.z] - before_[a.x] - before_[a.y] - before_[a.z]);
    const auto alongAxis = [&](glm::uvec3 at) { return axis * glm::mat3(before_[at.x], before_[at.y], before_[at.z]); };
    const glm::vec3 lower = alongAxis(a);
    const glm::vec3 upper = alongAxis(b) - (reaches_[first].w + reaches_[second].w +
                                            glm::distance(glm::vec3(reaches_[first]), glm::vec3(reaches_[second])));
    const float highest = -smallestOf(-lower);
    const float lowest = smallestOf(upper);
    const std::size_t listed = pairs_.size();
    const auto list = [this](const Pair& pair) {
        if (mayMeet(pair)) {
            pairs_.push_back(pair);
        }
    };
    for (int i = 0; i < 3 && lowest < highest; ++i) {
        if ((ownedByFirst & (1U << i)) != 0 && lowest < lower[i]) {
            list({{a[i], b}, false});
        }
        if ((ownedBySecond & (1U << i)) != 0 && upper[i] < highest) {
            list({{b[i], a}, false});
        }
        for (int j = 0; j < 3 && (ownedByFirst & (8U << i)) != 0; ++j) {
            if ((ownedBySecond & (8U << j)) != 0 &&
                std::min(upper[j], upper[(j + 1) % 3]) < std::max(lower[i], lower[(i + 1) % 3])) {
                list({{a[i], a[(i + 1) % 3], b[j], b[(j + 1) % 3]}, true});
            }
        }
    }
    return pairs_.size() > listed;
}

void ClothContacts::search() {
    refitBoxes();
    pairs_.clear();
    for (std::uint32_t triangle = 0; triangle < surface_.triangles.size(); ++triangle) {
        std::uint32_t neighbours = 0;
        auto node = static_cast<std::uint32_t>(boxes_.size() - 1);
        while (node != ClothSurface::noNode && neighbours < ClothSurface::maxNeighbours) {
            const ClothSurface::Node& own = surface_.nodes[node];
            // Of two triangles, the earlier lists their pairs. A node above the triangles has a higher number than any.
            const bool isNear = node > triangle && overlap(boxes_[triangle], boxes_[node]);
            if (isNear && own.childCount == 0 && listPairs(triangle, node)) {
                ++neighbours;
            }
            node = isNear && own.childCount > 0 ? own.firstChild : own.next;
        }
    }
}

void ClothContacts::addContact(const Pair& pair, float friction) {
    const glm::uvec4& at = pair.particles;
    const glm::vec4 weights = pairWeights(at, pair.isOfEdges, x_);
    if (!pair.isOfEdges && std::max({weights.y, weights.z, weights.w}) > 0) {
        return; // The corner is beside the triangle, where its edges meet the triangle's.
    }
    Approach approach{weighted(at, weights, [this](std::uint32_t i) { return before_[i]; }),
                      weighted(at, weights, [this](std::uint32_t i) { return x_[i]; })};
    if (approach.isClear(surface_.gap)) {
        return;
    }
    approach.firstSlide = pair.isOfEdges ? slideOf(x_[at.x], x_[at.y], weights.y) : glm::vec3(x_[at.z] - x_[at.y]);
    approach.secondSlide = pair.isOfEdges ? slideOf(x_[at.z], x_[at.w], -weights.w) : glm::vec3(x_[at.w] - x_[at.z]);
    // What was modelled closer than the gap may stay so, and what was modelled touching does not collide.
    const float atRest =
        glm::length(weighted(at, weights, [this](std::uint32_t i) { return garment_.particles[i].rest; }));
    const float gap = std::min(surface_.gap, 0.7f * atRest);
    const glm::vec3 normal = approach.normal(gap);
    const float depth = gap - glm::dot(approach.now, normal);
    if (depth <= 0 || gap < 0.1f * surface_.gap) {
        return;
    }
    const glm::vec4 shares = weights * glm::vec4(x_[at.x].w, x_[at.y].w, x_[at.z].w, x_[at.w].w);
    const glm::vec3 move = contactMove(normal, depth, approach.now - approach.before, friction) /
                           std::max(glm::dot(shares, weights), leastLeverage);
    const float firmness = std::min(depth / (0.05f * surface_.gap), 1.0f);
    for (int i = 0; i < 4; ++i) {
        moves_[at[i]] += glm::vec4(move * shares[i], std::abs(weights[i]) * firmness);
    }
}

void ClothContacts::resolve(float friction) {
    for (const Pair& pair : pairs_) {
        addContact(pair, friction);
    }
    for (std::size_t i = 0; i < moves_.size(); ++i) {
        const glm::vec4 sum = std::exchange(moves_[i], glm::vec4(0));
        x_[i] += glm::vec4(glm::vec3(sum) / std::max(sum.w, 1.0f), 0);
    }
}

} // namespace rigkiln
