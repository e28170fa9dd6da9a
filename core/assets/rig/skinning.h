#pragma once

#include "core/assets/rig/pose.h"
#include "core/base/result.h"

namespace rigkiln {

/// The same mesh as weighted points in its joints' own spaces. Its positions stay the same in every pose; its
/// normals follow one joint each. A dual-quaternion or blended skin has no such form, and is refused.
[[nodiscard]] Result<Mesh> toPointSkin(Mesh mesh);

/// Fails unless the arrays of a point-skinned mesh fit each other, with every joint in range, even where its
/// weight is zero, and every weight and point finite and no weight negative.
[[nodiscard]] Result<> validatePointSkin(const Mesh& mesh);

/// Fails unless `pose` has as many joints and morph weights as each mesh of `rig` needs.
[[nodiscard]] Result<> validate(const Rig& rig, const Pose& pose);

} // namespace rigkiln
