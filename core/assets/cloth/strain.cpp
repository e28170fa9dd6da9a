#include "core/assets/cloth/strain.h"

namespace rigkiln {
namespace {

void measureDepths(const Garment& garment, const ClothPose& pose, std::span<const glm::vec3> x,
                   std::span<ClothStrain> strains) {
    for (const auto& [particle, place, strain] : std::views::zip(garment.particles, x, strains)) {
        if (particle.inverseMass == 0) {
            continue;
        }
        const glm::vec3 anchor = x[particle.anchor];
        const float under = pose.floor - place.y;
        const float heldUnder = std::min(particle.depthHeld(pose.floor - anchor.y), under);
        strain.add({.underFloor = under - heldUnder, .held = heldUnder});
        for (const PosedCollider& collider : pose.colliders) {
            if (const float inside = -collider.distanceTo(place); inside > 0) {
                const float held = std::min(particle.depthHeld(collider, anchor, 0), inside);
                strain.add({.inCollider = inside - held, .held = held});
            }
        }
    }
}

void measureStretch(const Garment& garment, std::span<const glm::vec3> x, std::span<ClothStrain> strains) {
    for (const Batch& batch : garment.batches) {
        const std::size_t count = batch.kind == ConstraintKind::Distance ? batch.count : 0;
        for (const auto& [ends, rest] : std::span(garment.constraints).subspan(batch.first, count)) {
            // Between two pins it is the skin that stretches.
            if (garment.particles[ends[0]].inverseMass + garment.particles[ends[1]].inverseMass > 0) {
                const ClothStrain own{.stretch = glm::distance(x[ends[0]], x[ends[1]]) / rest - 1};
                strains[ends[0]].add(own);
                strains[ends[1]].add(own);
            }
        }
    }
}

} // namespace

std::vector<ClothStrain> measureStrain(const Cloth& cloth, std::span<const ClothPose> poses,
                                       std::span<const glm::vec3> particles) {
    std::vector<ClothStrain> strains(particles.size());
    for (std::size_t i = 0; i < poses.size(); ++i) {
        measureDepths(cloth.garments[i], poses[i], cloth.partOf(i, particles), cloth.partOf(i, std::span(strains)));
        measureStretch(cloth.garments[i], cloth.partOf(i, particles), cloth.partOf(i, std::span(strains)));
    }
    return strains;
}

float allowedDepthOf(const Cloth& cloth) {
    const float size = boundsOf(cloth.attachments[0].rest).diagonal();
    return ClothStrain::allowedDepth * (size > largestPlausibleSize ? size : 1);
}

} // namespace rigkiln
