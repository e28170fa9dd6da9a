#pragma once

#include "core/assets/formats/fbx/document.h"
#include "core/assets/rig/rig.h"

namespace rigkiln::fbx {

/// A mesh with a vertex for each of the geometry's control points, moved by `toModel`, and no triangles.
[[nodiscard]] Mesh readPoints(const Object& geometry, const glm::dmat4& toModel);

/// The geometry's polygons as triangles on those points: a mesh for each of the model's material slots that is used,
/// with the slot as its material. A point becomes a vertex for each normal, UV and colour that its corners have.
[[nodiscard]] std::vector<Mesh> readSurfaces(const Object& geometry, const glm::dmat3& toModel, Mesh points, Rig& rig);

/// The same for a geometry from encodeFbx, whose points are its vertices. They keep their order through the meshes.
[[nodiscard]] std::vector<Mesh> readOwnSurfaces(const Object& geometry, Mesh points, Rig& rig);

/// How a texture lies on a mesh.
struct UvMapping {
    std::string set; ///< The name of a UV set. A mesh that has none of that name uses its first.
    glm::vec2 scale{1};
    glm::vec2 offset{0}; ///< It is added after scaling, with v running up.

    bool operator==(const UvMapping&) const = default;
};

/// Makes the first UV set of one of a geometry's meshes the one that `mapping` gives.
void mapUvs(const Object& geometry, const UvMapping& mapping, Mesh& mesh);

} // namespace rigkiln::fbx
