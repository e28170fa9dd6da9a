#pragma once

#include "core/base/names.h"

#include <glm/glm.hpp>

#include <optional>
#include <span>
#include <vector>

namespace rigkiln {

/// What the solver needs beyond the particles and their constraints. Lengths are in the rig's units.
struct ClothParameters {
    int substeps = 1;
    int iterations = 4;
    int maxSteps = 0; ///< The most steps in one advance; more are dropped. 0 is no limit.
    glm::vec3 gravity{0, -9.81f, 0};
    float damping = 0; ///< The natural log of the fraction of velocity left after a second.
    float drag = 0;    ///< Damping of the velocity relative to the wind, on the same scale.
    glm::vec3 wind{0};
    float gust = 0; ///< How much the wind varies, as a fraction of its speed.
    float pull = 0; ///< The stiffness towards the skinned shape, in 1/s².
    float thickness = 0;
    float margin = 0;
    float linearInertia = 1; ///< 0 carries the cloth along as its joint moves; 1 leaves it behind.
    float angularInertia = 1;
    float maxDistanceScale = 1;
    float teleportDistance = 0; ///< A longer jump of the joint resets the cloth. 0 is never.
    float teleportAngle = 0;    ///< A larger turn, in radians, resets the cloth. 0 is never.
    int settleSteps = 0;        ///< The number of steps that run at once after a reset.
    int blendSteps = 0;         ///< The number of steps after settling over which the cloth is let go.

    bool operator==(const ClothParameters&) const = default;
};

/// A sphere, or a tapered capsule between two, that moves with a joint.
struct Collider {
    std::string joint;
    glm::vec3 from{0}; ///< The centre of the first end, in world space at rest.
    glm::vec3 to{0};
    float fromRadius = 0.1f;
    float toRadius = 0.1f;

    bool operator==(const Collider&) const = default;
};

enum class PinRule { None, Top, Left, Right, Back, Front, Joint, Colour };
inline constexpr Names<PinRule, 8> pinRules{{"none", "top", "left", "right", "back", "front", "joint", "colour"}};

enum class Paint { Pin, Pull, MaxDistance };
inline constexpr Names<Paint, 3> paints{{"pin", "pull", "max-distance"}};

/// One touch of the brush. It is kept as a place, not as vertices, so that it survives a change of the mesh.
struct BrushStamp {
    Paint paint = Paint::Pin;
    glm::vec3 centre{0}; ///< The stamp's centre, in world space at rest.
    float radius = 0.05f;
    float value = 1; ///< A pin from 0.5 up, or a factor on the pull or max distance.

    bool operator==(const BrushStamp&) const = default;
};

/// One garment, as the user sets it up.
struct ClothSettings : ClothParameters {
    std::string mesh;
    std::vector<std::string> followers; ///< Meshes that move with it, and are not simulated.
    int particles = 600;                ///< A denser mesh is reduced to about this many.
    float stretchCompliance = 0;
    float bendCompliance = 0.02f;
    bool keepFolds = true; ///< If false, a crease may snap through flat to its mirror image.
    bool tethers = true;
    float maxDistance = 0; ///< The furthest a particle may be from the skin; 0 is no limit.
    float backstopDistance = 0;
    float backstopRadius = 0; ///< A radius of 0 turns the backstop off.
    float frontstopDistance = 0;
    float frontstopRadius = 0;

    PinRule pins = PinRule::None;
    float pinFraction = 0.05f; ///< The pinned fraction of the extent, or the least weight or red that pins.
    std::string pinJoint;
    std::vector<BrushStamp> stamps;
    std::optional<std::vector<Collider>> colliders; ///< If this is unset, colliders are fitted to the body.

    bool operator==(const ClothSettings&) const = default;
};

/// A number in the settings, with its name in files and its range.
template <class T>
struct ClothNumber {
    std::string_view name;
    T ClothSettings::* member;
    T minimum;
    T maximum;
};

[[nodiscard]] std::span<const ClothNumber<float>> clothFloats();
[[nodiscard]] std::span<const ClothNumber<int>> clothIntegers();

/// Names the first setting that is out of range.
[[nodiscard]] Result<> validate(const ClothSettings& settings);

/// The cloth of a scene.
struct ClothScene {
    /// The furthest into a scene that cloth is simulated, in seconds.
    static constexpr double longestTime = 600;

    std::vector<ClothSettings> garments;
    float step = 1 / 60.0f; ///< The length of one step, in seconds.
    float preRoll = 3;      ///< The time simulated before a bake's first frame, in seconds.
    bool loop = false;      ///< The clip repeats under the cloth, rather than hold its last pose.

    /// Whether a mesh is simulated, or follows one that is.
    [[nodiscard]] bool moves(const std::string& mesh) const;

    bool operator==(const ClothScene&) const = default;
};

[[nodiscard]] Result<> validate(const ClothScene& scene);

enum class ClothPreset { Cape, Skirt, Hair, Flag, Free };
inline constexpr Names<ClothPreset, 5> clothPresets{{"cape", "skirt", "hair", "flag", "free"}};

/// The settings of a preset for a mesh whose diagonal is `size`. Free has no pins and no colliders, and is held
/// by pull alone.
[[nodiscard]] ClothSettings presetSettings(ClothPreset preset, std::string mesh, float size);

// These convert pull to and from other terms. A free particle in still air hangs `sag` below the skinned shape.
// `kept` is the fraction of its distance from there that one step leaves.
[[nodiscard]] inline double sagOf(double pull, glm::vec3 gravity) {
    return glm::length(gravity) / pull;
}
[[nodiscard]] inline double pullForSag(double sag, glm::vec3 gravity) {
    return glm::length(gravity) / sag;
}
[[nodiscard]] inline double keptOf(double pull, double step) {
    return 1 / (1 + pull * step * step);
}
[[nodiscard]] inline double pullForKept(double kept, double step) {
    return (1 / kept - 1) / (step * step);
}

} // namespace rigkiln
