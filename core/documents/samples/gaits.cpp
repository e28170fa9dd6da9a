#include "core/base/maths.h"
#include "core/documents/samples/skeleton.h"

namespace rigkiln::figure {
namespace {

/// A way of moving, in metres, radians and seconds. A cycle starts as the left foot lands.
struct Gait {
    std::string_view name;
    float duration = 1;
    float stride = 0; ///< How far a planted foot travels.
    float stance = 1; ///< The fraction of the cycle for which a foot is planted.
    float behind = 0; ///< How far the middle of the stride is behind the hips.
    float lift = 0;   ///< How high the swinging foot is lifted.
    float roll = 0;   ///< How far the foot rolls as it leaves the ground.
    float crouch = 0;
    float bounce = 0; ///< The hips' rise in mid-stance: up in a walk, down in a run.
    float sway = 0;
    float twist = 0;
    float lean = 0;
    float armSwing = 0;
    float elbow = 0;
    float glance = 0;
};

constexpr std::array gaits{
    Gait{.name = "idle",
         .duration = 4,
         .crouch = 0.006f,
         .bounce = 0.002f,
         .sway = 0.016f,
         .twist = 0.025f,
         .armSwing = 0.03f,
         .elbow = 0.25f,
         .glance = 0.3f},
    Gait{.name = "walk",
         .duration = 1.125f,
         .stride = 0.62f,
         .stance = 0.6f,
         .behind = 0.05f,
         .lift = 0.05f,
         .roll = 0.75f,
         .crouch = 0.02f,
         .bounce = 0.016f,
         .sway = 0.016f,
         .twist = 0.1f,
         .lean = 0.04f,
         .armSwing = 0.4f,
         .elbow = 0.4f},
    Gait{.name = "run",
         .duration = 0.75f,
         .stride = 0.66f,
         .stance = 0.34f,
         .behind = 0.11f,
         .lift = 0.3f,
         .roll = 0.95f,
         .crouch = 0.035f,
         .bounce = -0.035f,
         .sway = 0.008f,
         .twist = 0.16f,
         .lean = 0.2f,
         .armSwing = 0.72f,
         .elbow = 1.5f},
};

glm::quat aboutX(float angle) {
    return glm::angleAxis(angle, glm::vec3(1, 0, 0));
}
glm::quat aboutY(float angle) {
    return glm::angleAxis(angle, glm::vec3(0, 1, 0));
}
glm::quat aboutZ(float angle) {
    return glm::angleAxis(angle, glm::vec3(0, 0, 1));
}

struct Step {
    glm::vec3 ankle;
    float pitch; ///< The foot's pitch in radians; positive turns the toes down.
    float toeBend;
};

/// Returns the left foot's step, `phase` of a cycle after it lands.
Step stepAt(const Gait& gait, float phase) {
    constexpr float heelStrike = -0.3f; // This is a fraction of the roll.
    const bool planted = phase < gait.stance;
    const float t = planted ? phase / gait.stance : (phase - gait.stance) / (1 - gait.stance);
    // The swing leaves and arrives moving backwards, as the ground does, but slower, so as not to overreach.
    const float carried = 0.4f * (1 - gait.stance) / gait.stance * t * (1 - t) * (1 - 2 * t);
    const float along = planted ? 0.5f - t : glm::smoothstep(0.0f, 1.0f, t) - 0.5f - carried;
    const float rolled =
        planted ? heelStrike * (1 - glm::smoothstep(0.0f, 0.2f, t)) + glm::smoothstep(0.5f, 1.15f, t) / 0.86f
                : glm::mix(1.0f, heelStrike, glm::smoothstep(0.15f, 0.95f, t));
    const float pitch = gait.roll * rolled;
    const float raised = planted ? 0 : std::pow(std::max(std::sin(pi * std::pow(t, 0.8f)), 0.0f), 1.5f);
    // The foot rolls over its heel and then its ball.
    const glm::vec3 pivot = pitch > 0 ? placeOf(Toes) : placeOf(Foot) * glm::vec3(1, 0, 1) - glm::vec3(0, 0, 0.04f);
    const glm::vec3 ankle = pivot + aboutX(pitch) * (placeOf(Foot) - pivot);
    return {ankle + glm::vec3(0, gait.lift * raised, gait.stride * along - gait.behind), pitch,
            -std::max(pitch, 0.0f) * (planted ? 1 : 1 - glm::smoothstep(0.0f, 0.35f, t))};
}

struct Stance {
    glm::vec3 hips{0};
    std::array<glm::quat, boneCount> turns;
};

/// Bends a leg so that its ankle reaches the step, the knee forward.
void placeLeg(Stance& stance, float side, const Step& step) {
    const glm::vec3 mirror(side, 1, 1);
    const glm::quat hips = stance.turns[Hips];
    const glm::vec3 reach = step.ankle * mirror - (stance.hips + hips * ((placeOf(Thigh) - placeOf(Hips)) * mirror));
    const float length = placeOf(Thigh).y - placeOf(Foot).y; // The knee is at the middle.
    const float bend = std::acos(std::min(glm::length(reach) / length, 0.999f));
    const glm::quat aim = aboutZ(std::atan2(reach.x, -reach.y)) * aboutX(-std::asin(reach.z / glm::length(reach)));
    const glm::quat thigh = aim * aboutX(-bend);
    const glm::quat shin = aim * aboutX(bend);
    stance.turns[boneOn(side, Thigh)] = glm::inverse(hips) * thigh;
    stance.turns[boneOn(side, Shin)] = glm::inverse(thigh) * shin;
    stance.turns[boneOn(side, Foot)] = glm::inverse(shin) * aboutY(0.1f * side) * aboutX(step.pitch);
    stance.turns[boneOn(side, Toes)] = aboutX(step.toeBend);
}

/// Poses an arm. `phase` is that of the leg on the same side, which the arm swings against.
void placeArm(Stance& stance, const Gait& gait, float side, float phase) {
    const float back = std::cos(2 * pi * (phase + 0.03f));
    const float trailing = std::cos(2 * pi * (phase - 0.06f));
    const glm::vec3 hinge(std::cos(armSpread), side * std::sin(armSpread), 0);
    stance.turns[boneOn(side, UpperArm)] = aboutX(gait.armSwing * back + 0.16f * gait.elbow) *
                                           aboutY(-0.16f * side * gait.elbow) * aboutZ(side * (0.2f - armSpread));
    stance.turns[boneOn(side, Forearm)] = glm::angleAxis(-gait.elbow + 0.35f * gait.armSwing * trailing, hinge);
    stance.turns[boneOn(side, Hand)] = glm::angleAxis(0.2f * gait.armSwing * trailing, hinge);
}

Stance stanceAt(const Gait& gait, float phase) {
    const float stride = std::cos(2 * pi * phase);
    const float overLeft = std::cos(2 * pi * (phase - gait.stance / 2));
    const float beat = std::cos(4 * pi * (phase - gait.stance / 2));
    Stance stance{.hips = placeOf(Hips) + glm::vec3(gait.sway * overLeft, gait.bounce * beat - gait.crouch, 0)};
    stance.turns[Hips] = aboutY(-gait.twist * stride) * aboutX(0.5f * gait.lean) * aboutZ(2 * gait.sway * overLeft);
    stance.turns[Spine] = aboutY(gait.twist * stride) * aboutX(0.4f * gait.lean) * aboutZ(-1.5f * gait.sway * overLeft);
    stance.turns[Chest] =
        aboutY(gait.twist * stride) * aboutX(0.2f * gait.lean - 0.015f * beat) * aboutZ(-gait.sway * overLeft);
    const glm::quat steady = aboutY(0.5f * gait.glance * std::sin(2 * pi * phase) - 0.45f * gait.twist * stride);
    stance.turns[Neck] = steady * aboutX(-0.3f * gait.lean);
    stance.turns[Head] = steady * aboutX(-0.5f * gait.lean + 0.012f * beat);
    for (const float side : {1.0f, -1.0f}) {
        const float own = glm::fract(phase + (side > 0 ? 0 : 0.5f));
        placeLeg(stance, side, stepAt(gait, own));
        placeArm(stance, gait, side, own);
    }
    return stance;
}

Clip makeClip(const Gait& gait) {
    constexpr int intervals = 48;
    Clip clip{.name = std::string(gait.name), .duration = gait.duration};
    for (int bone = 0; bone < boneCount; ++bone) {
        clip.channels.push_back({.target = bone, .property = Property::Rotation, .width = 4});
    }
    Channel& travel = clip.channels.emplace_back(Hips, Property::Translation);
    for (int key = 0; key <= intervals; ++key) {
        const Stance stance = stanceAt(gait, static_cast<float>(key % intervals) / intervals);
        for (Channel& channel : clip.channels) {
            channel.times.push_back(gait.duration * static_cast<float>(key) / intervals);
        }
        for (int bone = 0; bone < boneCount; ++bone) {
            const glm::quat q = stance.turns[bone];
            clip.channels[bone].values.insert(clip.channels[bone].values.end(), {q.x, q.y, q.z, q.w});
        }
        travel.values.insert(travel.values.end(), {stance.hips.x, stance.hips.y, stance.hips.z});
    }
    return clip;
}

} // namespace

std::vector<Clip> makeGaits(int eyes) {
    std::vector<Clip> clips;
    std::ranges::transform(gaits, std::back_inserter(clips), makeClip);
    clips[0].channels.push_back({.target = eyes,
                                 .property = Property::MorphWeights,
                                 .width = 1,
                                 .times = {1.875f, 2, 2.125f},
                                 .values = {0, 1, 0}});
    return clips;
}

} // namespace rigkiln::figure
