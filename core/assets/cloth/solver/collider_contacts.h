#pragma once

#include "core/assets/cloth/solver/garment.h"
#include "core/assets/cloth/solver/proximity.h"
#include "core/assets/cloth/solver/schedule.h"

namespace rigkiln {

/// Keeps a garment's particles, edges and triangles out of its colliders and above the floor.
class ColliderContacts {
public:
    /// Holds on to the garment, its positions `x`, and those that the substep began with.
    ColliderContacts(const Garment& garment, std::span<glm::vec4> x, std::span<const glm::vec4> before);

    /// Puts the colliders where they are as one of a step's substeps begins and ends.
    void beginSubstep(const ClothStep& step, int substep, float friction);

    /// Notes which colliders each particle's edges and triangles may meet in the next substeps.
    void search();

    /// Shortens an edge that is longer than its limit.
    void limitLength(const Constraint& edge);
    /// Limits an edge's length, and moves it out of the capsules.
    void resolveEdge(const Constraint& edge);
    /// Moves a triangle off the ends of the capsules, which could come through between its edges.
    void resolveFace(const Constraint& face);
    void resolveParticle(std::uint32_t particle);

private:
    /// A point of the cloth, as a weighted sum of up to three particles.
    struct Point {
        glm::uvec3 particles;
        glm::vec3 weights;

        [[nodiscard]] glm::vec3 in(std::span<const glm::vec4> x) const {
            return weights.x * x[particles.x] + weights.y * x[particles.y] + weights.z * x[particles.z];
        }
    };

    void forEachNear(std::uint32_t mask, const auto& visit) const;
    [[nodiscard]] bool isCaught(std::uint32_t particle, float squaredLength) const;
    /// Whether a capsule could come through between particles that are this far apart, and keep their clearance.
    [[nodiscard]] bool fitsBetween(const PosedCollider& collider, float squaredLength) const;
    [[nodiscard]] float depthHeld(const Point& point, const PosedCollider& collider) const;
    void touchCapsule(const Point& point, std::size_t collider, float along, glm::vec3 firstSlide,
                      glm::vec3 secondSlide);
    void touchPlaneOrBox(std::uint32_t particle, std::size_t collider);
    void pushOut(const Point& point, std::size_t collider, glm::vec3 normal, float depth);

    const Garment& garment_;
    std::span<glm::vec4> x_;
    std::span<const glm::vec4> before_;
    std::vector<PosedCollider> from_;
    std::vector<PosedCollider> to_;
    std::vector<float> reaches_;      ///< How far from its axis each capsule can touch anything in this substep.
    std::vector<std::uint32_t> near_; ///< For each particle, bit n stands for the colliders n, n + 32 and so on.
    float floor_ = -unlimited;
    glm::vec3 floorMotion_{0};
    float friction_ = 0;
};

} // namespace rigkiln
