#pragma once

#include "core/assets/cloth/presets.h"
#include "core/assets/cloth/solver/solver.h"
#include "core/documents/workspace/loaded_scene.h"

namespace rigkiln::test {

/// Takes each garment through a reset and then `frames` frames of 1/60 s, with the pose that `poseAt` gives a frame.
[[nodiscard]] ClothState simulate(ClothSolver& solver, std::span<const Garment> garments, int frames,
                                  const std::function<ClothPose(int)>& poseAt = {}, float step = 1 / 60.0f);

/// A small sheet that uses everything the solver has, and a pose for it that sways, carries and collides.
[[nodiscard]] Garment busySheet();
[[nodiscard]] ClothPose busyPose(int frame);

/// A level sheet of `count` particles each way and `width` across, around `centre`, with no pins.
[[nodiscard]] Garment looseSheet(int count, float width, glm::vec3 centre, const ClothParameters& parameters);

/// A rigid mesh of a grid of vertices, from `corner` along `across` and `down`.
[[nodiscard]] Mesh gridMesh(std::string name, glm::ivec2 count, glm::vec3 corner, glm::vec3 across, glm::vec3 down);

/// A rig of one node with these meshes.
[[nodiscard]] Rig rigOf(std::vector<Mesh> meshes);

/// How many edges of some triangles go through others, which they share no corner with.
[[nodiscard]] int countCrossings(std::span<const glm::vec3> points, std::span<const std::uint32_t> edgesOf,
                                 std::span<const std::uint32_t> triangles);

/// A garment and a pose for one kind of contact.
struct ContactCase {
    std::string name;
    std::vector<Garment> garments;
    std::function<ClothPose(int)> poseAt;
};

/// Sheets that meet the floor, each shape of collider, themselves and each other.
[[nodiscard]] std::vector<ContactCase> contactCases();
/// The square as free cloth, `height` above the origin.
[[nodiscard]] LoadedScene hangingSquare(float pull, float step, float height = 0);

/// Degenerate, repeated and non-manifold triangles and loose vertices, under settings from the ends of their ranges.
[[nodiscard]] LoadedScene abusedCloth(unsigned seed);

} // namespace rigkiln::test
