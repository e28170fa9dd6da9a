#pragma once

#include "core/assets/deform/deform.h"

namespace rigkiln {

/// A colour for each vertex of each mesh.
using VertexColours = std::vector<std::vector<glm::vec3>>;

/// Linear colours from blue at 0 through green and yellow to red at 1.
[[nodiscard]] glm::vec3 heatColour(float value);

/// Each vertex's weight on the joints at `node`.
[[nodiscard]] VertexColours weightHeat(const Rig& rig, int node);

/// Each vertex's distance from its namesake, red at `redAt`.
[[nodiscard]] VertexColours distanceHeat(std::span<const PosedMesh> a, std::span<const PosedMesh> b, float redAt);

/// The label of the first joint that moves a vertex; empty for a rig with none.
[[nodiscard]] std::string firstWeightedJoint(const Rig& rig);

/// Each vertex's number of joints as a colour: blue for one, through yellow for four, to red for more.
[[nodiscard]] VertexColours influenceHeat(const Rig& rig);

/// Each normal's x, y and z from -1 to 1, as red, green and blue.
[[nodiscard]] VertexColours normalColours(std::span<const PosedMesh> meshes);

} // namespace rigkiln
