#pragma once

#include "core/assets/cloth/binding.h"
#include "core/assets/cloth/solver.h"

namespace rigkiln {

/// How a garment hangs on its rig.
struct Attachment {
    std::vector<Joint> joints;
    int modelNode = 0;               ///< The node of the joint that has the most weight on the garment.
    std::vector<Collider> colliders; ///< The colliders from the settings, or else the fitted ones.
    std::vector<Joint> mounts;       ///< Each collider's joint, with the matrix to it from rest world space.
    std::vector<glm::vec3> rest;     ///< The particles' rest positions, in world space.
    std::vector<std::uint32_t> triangles;
    float slack = 0; ///< The furthest that a particle can stray from the skin, or `unlimited`.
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
    std::vector<Attachment> attachments; ///< One attachment for each garment.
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
    void applyCloth(std::span<const glm::vec3> particles, std::span<PosedMesh> posed) const;
};

/// Makes the simulation meshes, pins, constraints, colliders and bindings.
[[nodiscard]] Result<std::shared_ptr<const Cloth>> setUpCloth(std::shared_ptr<const Rig> rig,
                                                              const ClothScene& settings);

} // namespace rigkiln
