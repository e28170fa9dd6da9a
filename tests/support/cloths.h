#pragma once

#include "core/assets/cloth/solver/solver.h"
#include "core/documents/workspace/loaded_scene.h"

namespace rigkiln::test {

/// Takes each garment through a reset and then `frames` frames of 1/60 s, with the pose that `poseAt` gives a frame.
[[nodiscard]] ClothState simulate(ClothSolver& solver, std::span<const Garment> garments, int frames,
                                  const std::function<ClothPose(int)>& poseAt = {}, float step = 1 / 60.0f);

/// A small sheet that uses everything the solver has, and a pose for it that sways, carries and collides.
[[nodiscard]] Garment busySheet();
[[nodiscard]] ClothPose busyPose(int frame);

/// The square as free cloth, `height` above the origin.
[[nodiscard]] LoadedScene hangingSquare(float pull, float step, float height = 0);

/// Degenerate, repeated and non-manifold triangles and loose vertices, under settings from the ends of their ranges.
[[nodiscard]] LoadedScene abusedCloth(unsigned seed);

} // namespace rigkiln::test
