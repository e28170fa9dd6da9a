#pragma once

#include "core/assets/rig/rig.h"

/// The sample character's joints. It is 1.75 m tall, faces +Z, has its left at +X, and rests with its arms out.
namespace rigkiln::figure {

enum Bone { Hips, Spine, Chest, Neck, Head, UpperArm, Forearm, Hand, Thigh, Shin, Foot, Toes, LimbsEnd };

/// The limbs come twice, left and then right.
inline constexpr int boneCount = 2 * LimbsEnd - UpperArm;

/// Returns a bone's index on one side. `side` is 1 for the left and -1 for the right.
[[nodiscard]] constexpr int boneOn(float side, int bone) {
    return side < 0 && bone >= UpperArm ? bone + LimbsEnd - UpperArm : bone;
}

/// Where a bone of the left side or the middle starts, at rest. No bone is turned at rest.
[[nodiscard]] glm::vec3 placeOf(Bone bone);

/// Radians between a resting arm and the vertical.
inline constexpr float armSpread = 0.7f;

[[nodiscard]] std::vector<Node> makeSkeleton();

/// Returns the clips "idle", "walk" and "run", each a closed loop in place. `eyes` is the mesh whose one
/// morph target blinks.
[[nodiscard]] std::vector<Clip> makeGaits(int eyes);

} // namespace rigkiln::figure
