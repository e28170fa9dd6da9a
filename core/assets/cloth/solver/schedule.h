#pragma once

#include "core/assets/cloth/solver/parameters.h"
#include "core/assets/cloth/solver/posed_collider.h"

#include <memory>
#include <vector>

namespace rigkiln {

/// What drives a garment at one instant.
struct ClothPose {
    std::vector<glm::mat4> joints{glm::mat4(1)}; ///< The joints' matrices, from the particles' bind space.
    glm::mat4 model{1};                          ///< What the garment hangs on: inertia and teleports follow it.
    std::vector<PosedCollider> colliders;
    glm::vec3 wind{0};
    float floor = -unlimited; ///< The floor's height.
    /// How fast the world goes by a character that walks in place. Friction and damping are relative to it.
    glm::vec3 floorVelocity{0};
    /// How far morphs and other ways of skinning move each target from where the joints put it, if the garment has
    /// such.
    std::vector<glm::vec3> corrections;
    /// The garment is being brought to a clip's first pose, so it has no inertia and comes to rest quickly.
    bool isLeadIn = false;
};

/// One step's work for one garment.
struct ClothStep {
    enum class Kind : std::uint32_t {
        Idle,
        Reset,        ///< Puts the particles on the skin, at rest.
        FirstOfFrame, ///< A step that first saves the positions, for display between frames.
        Further,
    };

    Kind kind = Kind::Idle;
    float seconds = 0;
    std::shared_ptr<const ClothPose> pose;      ///< The pose at the step's end.
    std::vector<PosedCollider> collidersBefore; ///< The colliders at its start, once they are carried.
    // The step first carries the particles, by x += turn * x + shift and v += turn * v.
    glm::mat3 turn{0};
    glm::vec3 shift{0};
    float freedom = 1; ///< The fraction of offset and velocity kept; under 1 after a reset.

    /// What damping, drag and gravity do in a substep: the velocity is multiplied by w, and gains x, y and z.
    [[nodiscard]] glm::vec4 velocityChange(const ClothParameters& parameters) const;
};

/// Turns poses that arrive at any rate into fixed steps.
class ClothSchedule {
public:
    ClothSchedule(const ClothParameters& parameters, float step) : parameters_(parameters), step_(step) {}

    /// Goes on from particles that are in `pose` already, in place of a first reset.
    void resume(ClothPose pose);

    /// The steps that are due once `seconds` have passed and the garment has reached `pose`. The first pose, or a
    /// teleport, resets it instead.
    [[nodiscard]] std::vector<ClothStep> advance(double seconds, ClothPose pose);

private:
    [[nodiscard]] bool isTeleport(const ClothPose& pose) const;
    [[nodiscard]] std::vector<ClothStep> reset();
    [[nodiscard]] ClothStep stepBetween(const ClothPose& from, std::shared_ptr<const ClothPose> to);

    ClothParameters parameters_;
    float step_;
    double waiting_ = 0;
    int blended_ = 0;
    std::shared_ptr<const ClothPose> last_; ///< The last pose that a step has reached.
};

} // namespace rigkiln
