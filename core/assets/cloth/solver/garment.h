#pragma once

#include "core/assets/cloth/solver/parameters.h"
#include "core/assets/cloth/solver/posed_collider.h"
#include "core/assets/cloth/solver/surface.h"
#include "core/assets/rig/mesh.h"
#include "core/base/result.h"

namespace rigkiln {

struct Particle {
    static constexpr std::size_t maxInfluences = 8;

    glm::vec3 bind{0}; ///< The position in bind space, before skinning.
    glm::vec3 normal{0, 0, 1};
    float inverseMass = 1; ///< One over the mass; 0 pins the particle to the skin.
    float pullScale = 1;
    float maxDistance = unlimited;
    glm::vec2 backstop{0}; ///< The backstop's distance and radius; a radius of 0 turns it off.
    glm::vec2 frontstop{0};
    std::array<Influence, maxInfluences> influences{{{0, 1}}}; ///< Unused ones have no weight.
    glm::vec3 rest{0};                                         ///< The position at rest, in the world.
    float longestEdge = 0;                                     ///< The length of the longest edge that it is on.
    std::uint32_t anchor = 0;                                  ///< The pin that is nearest along the edges.
    float anchorDistance = unlimited;
    /// A garment that lies over another has pinned copies of that one's particles, after its own. This is the
    /// original's number among those of all garments, or -1.
    std::int32_t original = -1;

    [[nodiscard]] bool isCopy() const { return original >= 0; }

    /// How deep the particle may be under a flat surface that its pin is `anchorDepth` under. Cloth could not get out
    /// at once without tearing, so it rises by half its length.
    [[nodiscard]] float depthHeld(float anchorDepth) const {
        return std::max(anchorDepth - 0.5f * anchorDistance, 0.0f);
    }

    /// The same for a collider, with the pin at `pin`. Cloth leaves a capsule sideways, in a straight line, since a pin
    /// that is inside one is mostly wedged against another, as a collar is between the head and the chest.
    [[nodiscard]] float depthHeld(const PosedCollider& collider, glm::vec3 pin, float clearance) const {
        if (collider.shape != ColliderShape::Capsule) {
            return depthHeld(clearance - collider.distanceTo(pin));
        }
        const float along = nearestAlong(pin, collider.from, collider.to);
        const glm::vec4 fromAxis(pin - collider.pointAt(along), anchorDistance);
        return std::max(collider.radiusAt(along) + clearance - glm::length(fromAxis), 0.0f);
    }
};

enum class ConstraintKind : std::uint32_t {
    Distance,
    Bend, ///< A bend's angle has no sign, so it may snap through flat to its mirror image.
    Fold, ///< A bend whose angle runs on past flat to two pi, so that it keeps its side.
    Tether,
    Edge, ///< It collides with capsules, and is kept no longer than its rest value.
    Face, ///< A triangle, which collides with the ends of capsules.
};

/// The number of particles in a constraint of a kind.
[[nodiscard]] constexpr std::size_t particleCountOf(ConstraintKind kind) {
    return std::array<std::size_t, 6>{2, 4, 4, 2, 2, 3}[static_cast<std::size_t>(kind)];
}

/// A distance joins two particles. A bend or fold has the shared edge and then the two far corners. A tether has its
/// pinned anchor and then the particle that it holds.
struct Constraint {
    std::array<std::uint32_t, 4> particles{};
    float rest = 0; ///< A length, or an angle in which flat is pi.
};

/// Consecutive constraints of one kind that share no free particle, and so can be solved all at once.
struct Batch {
    ConstraintKind kind = ConstraintKind::Distance;
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    float compliance = 0;

    [[nodiscard]] bool isOfContacts() const { return kind >= ConstraintKind::Edge; }
};

/// What is simulated: particles, and the constraints between them in the order of solving.
struct Garment {
    ClothParameters parameters;
    std::vector<Particle> particles;
    std::vector<Constraint> constraints;
    std::vector<Batch> batches;
    int jointCount = 1;
    int colliderCount = 0;
    bool hasCorrections = false; ///< Whether its poses move the targets further than the joints do.
    ClothSurface surface;        ///< It is empty unless the garment collides with cloth.

    [[nodiscard]] bool liesOverAnother() const { return !particles.empty() && particles.back().isCopy(); }
    /// Where only particles collide, no contact disturbs another, and one round is enough.
    [[nodiscard]] int collisionRounds() const {
        return surface.triangles.empty() && (batches.empty() || !batches.back().isOfContacts())
                   ? 1
                   : parameters.collisionRounds;
    }
    /// The particles that are not copies.
    [[nodiscard]] std::span<const Particle> ownParticles() const {
        return {particles.begin(), std::ranges::partition_point(particles, std::not_fn(&Particle::isCopy))};
    }
};

/// Colours `constraints` greedily in their order, each taking the lowest colour that none of its free particles has,
/// and appends a batch for each colour. Add distances, then bends, then tethers.
void addColoured(Garment& garment, ConstraintKind kind, std::span<const Constraint> constraints, float compliance = 0);

/// Adds the batches in which the triangles' edges and faces collide, after all others. Unless `maxStretch` is 0, they
/// also keep each edge from growing by more than that fraction.
void addContactBatches(Garment& garment, std::span<const std::uint32_t> indices, float maxStretch);

/// Fails where an index is out of range, a tether's anchor is free, or the batches overlap, leave a constraint out or
/// share a free particle.
[[nodiscard]] Result<> validate(const Garment& garment);

/// A constraint for each edge of the triangles, and one for each pair of them that meet at an edge.
[[nodiscard]] std::vector<Constraint> edgeConstraints(std::span<const glm::vec3> rest,
                                                      std::span<const std::uint32_t> indices);
[[nodiscard]] std::vector<Constraint> bendConstraints(std::span<const glm::vec3> rest,
                                                      std::span<const std::uint32_t> indices,
                                                      ConstraintKind kind = ConstraintKind::Bend);

/// Gives each particle its longest edge, and the pin that is nearest along the `edges` if one is joined to it.
void findAnchors(std::span<Particle> particles, std::span<const Constraint> edges);

/// A tether from each free particle to its anchor.
[[nodiscard]] std::vector<Constraint> tetherConstraints(std::span<const Particle> particles);

/// The triangles of a grid of `count` particles that are numbered row by row.
[[nodiscard]] std::vector<std::uint32_t> gridTriangles(glm::ivec2 count);
/// A sheet of `count` particles in the plane z = 0, hanging from its pinned top row at y = `size.y`, with rigid edges
/// and both diagonals, bends and tethers. At 14 x 18 and 0.9 x 1.3 m it is the cape that benchmarks use.
[[nodiscard]] Garment makeSheet(glm::ivec2 count = {14, 18}, glm::vec2 size = {0.9f, 1.3f});

} // namespace rigkiln
