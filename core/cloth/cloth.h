#pragma once

#include "core/cloth/binding.h"
#include "core/cloth/solver.h"

namespace rigkiln {

/// How a garment hangs on its rig.
struct Attachment {
    std::vector<Joint> joints;
    int modelNode = 0;               ///< The joint with the most weight on it.
    std::vector<Collider> colliders; ///< As set, or as fitted.
    std::vector<Joint> mounts;       ///< For each collider, from the world at rest to its joint.
    std::vector<glm::vec3> rest;     ///< The particles in the world.
    std::vector<std::uint32_t> triangles;
    float slack =
        0; ///< The furthest that pins, pull or limits let a particle stray from the skin; unlimited if none do.
};

/// A mesh that follows particles.
struct ClothMesh {
    int mesh = 0;
    std::vector<VertexBinding> bindings; ///< Particles are numbered through all garments.
};

/// A scene's cloth, set up on its rig. It never changes.
struct Cloth {
    std::shared_ptr<const Rig> rig;
    ClothScene settings;
    std::vector<Garment> garments;
    std::vector<Attachment> attachments; ///< One for each garment.
    std::vector<ClothMesh> meshes;
    /// Particles are simulated relative to this point of the world, so that a rig far from the origin keeps its digits.
    glm::vec3 origin{0};

    [[nodiscard]] std::size_t particleCount() const;
    /// Whether the rig's mesh of this index follows particles.
    [[nodiscard]] bool moves(std::size_t mesh) const;

    /// Each garment's pose: at `clipTime` into a clip, and with the wind that blows at `time`. Gusts repeat
    /// every `windPeriod` seconds, unless that is 0.
    [[nodiscard]] std::vector<ClothPose> poses(int clip, float clipTime, double time, double windPeriod = 0) const;

    /// How far from the skin a particle can be by `time`.
    [[nodiscard]] float slackBy(double time) const;

    /// Moves the meshes that are cloth to where the particles are.
    void dress(std::span<const glm::vec3> particles, std::span<PosedMesh> posed) const;
};

/// Makes the simulation meshes, pins, constraints, colliders and bindings.
[[nodiscard]] Result<std::shared_ptr<const Cloth>> setUpCloth(std::shared_ptr<const Rig> rig,
                                                              const ClothScene& settings);

} // namespace rigkiln
