#pragma once

#include "core/assets/cloth/settings.h"
#include "core/assets/rig/mesh.h"

namespace rigkiln {

/// Stands for no limit, and keeps sums of squares finite.
inline constexpr float unlimited = 1e15f;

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
};

enum class ConstraintKind : std::uint32_t {
    Distance,
    Bend, ///< A bend's angle has no sign, so it may snap through flat to its mirror image.
    Fold, ///< A bend whose angle runs on past flat to two pi, so that it keeps its side.
    Tether,
};

/// A distance joins two particles. A bend or fold has the shared edge and then the two far corners. A tether has its
/// pinned anchor and then the particle that it holds.
struct Constraint {
    std::array<std::uint32_t, 4> particles{};
    float rest = 0; ///< A length, or an angle in which flat is pi.
    float compliance = 0;
};

/// Consecutive constraints of one kind that share no free particle, and so can be solved all at once.
struct Batch {
    ConstraintKind kind = ConstraintKind::Distance;
    std::uint32_t first = 0;
    std::uint32_t count = 0;
};

/// What is simulated: particles, and the constraints between them in the order of solving.
struct Garment {
    ClothParameters parameters;
    std::vector<Particle> particles;
    std::vector<Constraint> constraints;
    std::vector<Batch> batches;
    int jointCount = 1;
    int colliderCount = 0;
};

/// Colours `constraints` greedily in their order, each taking the lowest colour that none of its free particles has,
/// and appends a batch for each colour. Add distances, then bends, then tethers.
void addColoured(Garment& garment, ConstraintKind kind, std::span<const Constraint> constraints);

/// Fails where an index is out of range, a tether's anchor is free, or the batches overlap, leave a constraint out or
/// share a free particle.
[[nodiscard]] Result<> validate(const Garment& garment);

/// A constraint for each edge of the triangles, and one for each pair of them that meet at an edge.
[[nodiscard]] std::vector<Constraint> edgeConstraints(std::span<const glm::vec3> rest,
                                                      std::span<const std::uint32_t> indices, float compliance);
[[nodiscard]] std::vector<Constraint> bendConstraints(std::span<const glm::vec3> rest,
                                                      std::span<const std::uint32_t> indices, float compliance,
                                                      ConstraintKind kind = ConstraintKind::Bend);

/// A tether from each free particle to the pin that is nearest along the `edges`, or through the air if none is joined.
[[nodiscard]] std::vector<Constraint> tetherConstraints(std::span<const glm::vec3> rest,
                                                        std::span<const Particle> particles,
                                                        std::span<const Constraint> edges);

/// A sheet of `count` particles in the plane z = 0, hanging from its pinned top row at y = `size.y`, with rigid edges
/// and both diagonals, bends and tethers. At 14 x 18 and 0.9 x 1.3 m it is the cape that benchmarks use.
[[nodiscard]] Garment makeSheet(glm::ivec2 count = {14, 18}, glm::vec2 size = {0.9f, 1.3f});

} // namespace rigkiln
