#pragma once

#include "core/assets/rig/mesh.h"
#include "core/base/box.h"

namespace rigkiln {

/// A rounded shape between two spheres, stretched about its first end.
struct Lump {
    glm::vec3 from{0};
    glm::vec3 to{0};
    float fromRadius = 0;
    float toRadius = 0;
    glm::vec3 stretch{1};
    int joint = 0;       ///< The joint that the surface near the lump follows.
    float blend = 0;     ///< The width of the fillet where it meets the lumps before it.
    bool carves = false; ///< Cuts away instead of adding.

    /// Returns a signed distance to the surface, in metres, that is never more than the true distance.
    [[nodiscard]] float distance(glm::vec3 point) const;
    /// Returns the signed distance, in metres, straight out from the axis. It is truer than `distance` for a
    /// flattened lump.
    [[nodiscard]] float gap(glm::vec3 point) const;
};

/// A smooth solid made of lumps, which turns into a skinned mesh.
struct Clay {
    std::vector<Lump> lumps;

    [[nodiscard]] float distance(glm::vec3 point) const;

    /// The surface, sampled every `cell` metres and then reduced to about `triangles`. It has positions, normals and
    /// indices.
    [[nodiscard]] Mesh surface(float cell, int triangles) const;

    /// Gives each vertex of `mesh` the joints of the nearest lumps, up to four. Two joints share the vertices whose
    /// distances from them differ by about `softness` metres or less.
    void skin(Mesh& mesh, float softness) const;
};

} // namespace rigkiln
