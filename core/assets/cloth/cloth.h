#pragma once

#include "core/assets/cloth/binding.h"
#include "core/assets/cloth/settings.h"
#include "core/assets/cloth/solver/solver.h"

namespace rigkiln {

class ClothClips;
/// How a garment hangs on its rig.
struct Attachment {
    std::vector<Joint> joints;
    int modelNode = 0;               ///< The node of the joint that has the most weight on the garment.
    std::vector<Collider> colliders; ///< The colliders from the settings, or else the fitted ones.
    /// Each collider's joint, with the matrix to it from rest world space. The node is -1 for one that stays in place.
    std::vector<Joint> mounts;
    std::vector<glm::vec3> rest; ///< The particles' rest positions, in world space.
    std::vector<std::uint32_t> triangles;
    float slack = 0;          ///< The furthest that a particle can stray from the skin, or `unlimited`.
    float floor = -unlimited; ///< The height of the floor that it collides with, in the world.
    int mesh = 0;
    /// A vertex for each particle, if the mesh has morphs or is skinned in a way that the solver's own skinning is not.
    std::optional<Mesh> exactSkin;
};

/// A mesh that follows particles.
struct ClothMesh {
    int mesh = 0;
    std::vector<VertexBinding> bindings; ///< Particles are numbered through all garments.
};

/// What a clip's cloth is simulated in, worked out from the settings and the clip.
struct ClothEnvironment {
    std::optional<glm::vec3> wind; ///< It takes the place of the garments' own.
    glm::vec3 travel{0};           ///< The velocity that a character who moves in place is meant to have.
    bool hasFloor = true;          ///< A clip that takes the pins well under the floor is not played on it.
    double gustPeriod = 0;         ///< The period of the gusts in seconds; at 0 they never repeat.

    bool operator==(const ClothEnvironment&) const = default;
};

/// The rig at one instant.
struct RigInstant {
    int clip = restPose;
    float clipTime = 0;           ///< The time in the clip, which gives the morphs' weights.
    std::vector<glm::mat4> nodes; ///< Every node's matrix to the world.
};
/// A scene's cloth, set up on its rig. It never changes.
struct Cloth {
    std::shared_ptr<const Rig> rig;
    ClothScene settings; ///< Its garments are in the order of their layers.
    std::vector<Garment> garments;
    std::vector<Attachment> attachments; ///< One attachment for each garment.
    std::vector<ClothMesh> meshes;
    std::vector<int> body;                 ///< The meshes that are not cloth.
    std::shared_ptr<ClothClips> simulated; ///< The clips that have been simulated for a bake so far.
    /// Particles are simulated relative to this point of the world, so that a rig far from the origin keeps its digits.
    glm::vec3 origin{0};

    [[nodiscard]] std::size_t particleCount() const;
    /// Whether the rig's mesh of this index follows particles.
    [[nodiscard]] bool moves(std::size_t mesh) const;

    /// The settings' conditions for a clip, or for the rest pose.
    [[nodiscard]] ClipConditions conditionsOf(int clip) const;

    /// The environment of a clip between two of its times.
    [[nodiscard]] ClothEnvironment environmentOf(int clip, float from, float to, bool loops) const;

    /// Each garment's pose, with the gust that blows at `time`.
    [[nodiscard]] std::vector<ClothPose> poses(const RigInstant& instant, const ClothEnvironment& environment,
                                               double time) const;

    /// The part of all garments' particles that is one garment's.
    template <class T>
    [[nodiscard]] std::span<T> partOf(std::size_t garment, std::span<T> all) const {
        for (const Garment& earlier : std::span(garments).first(garment)) {
            all = all.subspan(earlier.particles.size());
        }
        return all.first(garments[garment].particles.size());
    }

    /// How far from the skin a particle can be by `time`.
    [[nodiscard]] float slackBy(double time) const;

    /// Moves the meshes that are cloth to where the particles are.
    void applyCloth(std::span<const glm::vec3> particles, std::span<PosedMesh> posed) const;
};

/// Makes the simulation meshes, pins, constraints, colliders and bindings.
[[nodiscard]] Result<std::shared_ptr<const Cloth>> setUpCloth(std::shared_ptr<const Rig> rig,
                                                              const ClothScene& settings);

} // namespace rigkiln
