#pragma once

#include "tests/support/rigs.h"

namespace rigkiln::test {

inline constexpr int numberedVertices = 40;

/// A random rig of two meshes and two materials, whose first UV is each vertex's number. One of its joints moves in
/// steps.
[[nodiscard]] Rig numberedRig(RigSize size, int furtherUvSets = 0);
/// A rig numbered so, which four bones a vertex can carry, and whose two clips loop.
[[nodiscard]] Rig numberedDancer();

inline constexpr float swatchTravel = 40;

/// Six squares that face +Z, each with another part of a material. In the first half second of the clip "arrive" they
/// travel `swatchTravel` along X.
[[nodiscard]] Rig materialSwatches();

/// Small caches whose clip is "move", and whose vertices have their numbers as UVs: a sheet that trembles, so that its
/// corrections take half words, triangles that change, and particles that are born and die.
[[nodiscard]] std::vector<Rig> numberedCaches();
} // namespace rigkiln::test
