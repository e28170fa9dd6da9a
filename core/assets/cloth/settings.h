#pragma once

#include "core/assets/cloth/solver/parameters.h"
#include "core/assets/cloth/solver/posed_collider.h"
#include "core/base/names.h"

#include <glm/glm.hpp>

#include <map>
#include <optional>
#include <span>
#include <vector>

namespace rigkiln {

inline constexpr Names<ColliderShape, 3> colliderShapes{{"capsule", "plane", "box"}};

/// A shape that moves with a joint, as it is in the world at rest. PosedCollider says what its two points mean.
struct Collider {
    std::string joint; ///< If this is empty, the collider stays where it is.
    glm::vec3 from{0};
    glm::vec3 to{0};
    float fromRadius = 0.1f;
    float toRadius = 0.1f;
    ColliderShape shape = ColliderShape::Capsule;
    glm::vec3 turn{0}; ///< A box's axes, as degrees about X, then Y, then Z.

    [[nodiscard]] PosedCollider atRest() const {
        const float round = shape == ColliderShape::Capsule ? 1 : 0;
        return {from, fromRadius * round, to, toRadius * round, shape, glm::quat(glm::radians(turn))};
    }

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
    bool subdivides = true;             ///< A coarser mesh is simulated with its triangles split, up to that many.
    bool subdividesMesh = false;        ///< The mesh that is drawn and baked is split in the same way.
    float stretchCompliance = 0;
    float maxStretch = 0; ///< The fraction by which an edge may grow; 0 is no limit.
    float softness = 0;   ///< From 0 to 1, it adds the compliance of bends that drapes alike at any size and density.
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
    bool hitsGround = true;
    bool hitsItself = true;
    bool hitsGarments = true; ///< It gives way to the garments of lower layers, and to earlier ones of its own.
    int layer = 0;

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

/// What one clip has of its own. A clip that settles, or starts after another, plays once unless the bake says
/// otherwise.
struct ClipConditions {
    std::optional<glm::vec3> wind; ///< It takes the place of the garments' own.
    /// The velocity that a character who moves in place is meant to have. If it is unset, the planted feet give it.
    std::optional<glm::vec3> travel;
    float settle = 0;  ///< The seconds for which the last pose is held, as part of the clip.
    std::string after; ///< The clip whose last frame the cloth starts from, or nothing.

    [[nodiscard]] bool playsOnce() const { return settle > 0 || !after.empty(); }

    bool operator==(const ClipConditions&) const = default;
};
/// The cloth of a scene.
struct ClothScene {
    /// The furthest into a scene that cloth is simulated, in seconds.
    static constexpr double longestTime = 600;

    std::vector<ClothSettings> garments;
    float step = 1 / 60.0f; ///< The length of one step, in seconds.
    float preRoll = 3;      ///< The time simulated before a bake's first frame, in seconds.
    /// The preview runs on from time 0 with no pre-roll, on the device, rather than play what a bake would hold.
    bool isLive = false;
    bool loop = false;          ///< In a live preview the clip repeats, rather than hold its last pose.
    bool findsTravel = true;    ///< Loops that walk in place get the wind of their travel.
    std::optional<float> floor; ///< The floor's height. If it is unset, the floor is what the rig stands on.
    std::map<std::string, ClipConditions> clips; ///< The conditions, by the clip's label.

    [[nodiscard]] ClipConditions conditionsOf(const std::string& clip) const {
        return clips.contains(clip) ? clips.at(clip) : ClipConditions();
    }

    /// Whether a mesh is simulated, or follows one that is.
    [[nodiscard]] bool moves(const std::string& mesh) const;

    bool operator==(const ClothScene&) const = default;
};

[[nodiscard]] Result<> validate(const ClothScene& scene);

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
