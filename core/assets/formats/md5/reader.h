#pragma once

#include "core/assets/rig/rig.h"
#include "core/base/files.h"

// Both readers reject a broken file, and leave the rig to be finished by finishRig.
namespace rigkiln::md5 {

/// An .md5mesh, as point-skinned meshes that keep every weight's own offset.
[[nodiscard]] Rig readMesh(const Path& file);

/// An .md5anim, as a skeleton with one unnamed clip.
[[nodiscard]] Rig readClip(const Path& file);

/// The node above the file's joints, which turns its Z-up to Y-up. Joint i is node i + 1.
[[nodiscard]] inline Node uprightRoot() {
    return {.name = "Z-up to Y-up", .matrix = glm::mat4(glm::mat3({1, 0, 0}, {0, 0, -1}, {0, 1, 0}))};
}

} // namespace rigkiln::md5
