#pragma once

#include "core/assets/cloth/settings.h"

#include <memory>

namespace rigkiln {

struct Capsule {
    glm::vec3 from{0};
    float fromRadius = 0;
    glm::vec3 to{0};
    float toRadius = 0;
};

/// What drives a garment at one instant.
struct ClothPose {
    std::vector<glm::mat4> joints{glm::mat4(1)}; ///< The joints' matrices, from the particles' bind space.
    glm::mat4 model{1};                          ///< What the garment hangs on: inertia and teleports follow it.
    std::vector<Capsule> colliders;
    glm::vec3 wind{0};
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
    std::vector<glm::mat4> joints;           ///< The joints' matrices at the step's end, which place the targets.
    std::shared_ptr<const ClothPose> newest; ///< The latest pose, which gives normals, colliders and wind.
    // Free particles are carried by x += turn * (x - pivot) + shift, and v += turn * v.
    glm::mat3 turn{0};
    glm::vec3 pivot{0};
    glm::vec3 shift{0};
    float freedom = 1; ///< The fraction of offset and velocity kept; under 1 after a reset.
};

/// Turns poses that arrive at any rate into fixed steps.
class ClothSchedule {
public:
    ClothSchedule(const ClothParameters& parameters, float step) : parameters_(parameters), step_(step) {}

    /// The steps that are due once `seconds` have passed and the garment has reached `pose`. The first pose, or a
    /// teleport, resets it instead.
    [[nodiscard]] std::vector<ClothStep> advance(double seconds, ClothPose pose);

private:
    [[nodiscard]] bool isTeleport(const ClothPose& pose) const;
    [[nodiscard]] std::vector<ClothStep> reset();
    [[nodiscard]] ClothStep stepTowards(const std::shared_ptr<const ClothPose>& pose, int index, int count);

    ClothParameters parameters_;
    float step_;
    double waiting_ = 0;
    int blended_ = 0;
    std::shared_ptr<const ClothPose> last_; ///< The last pose that a step has reached.
};

} // namespace rigkiln
