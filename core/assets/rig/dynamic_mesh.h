#pragma once

#include "core/assets/rig/cache.h"
#include "core/assets/rig/mesh.h"

// A mesh is dynamic if its triangles change, or if it is made of particles. It then has enough vertices for its fullest
// frame. Those that a frame has no use for lie in one place, and their normals are zero.
namespace rigkiln {

/// The shape that stands for each particle of a mesh.
struct ParticleShape {
    Mesh unit;             ///< One particle of radius 1, whose vertices' mean is the origin.
    bool isSprite = false; ///< It is a square in the plane z = 0, which is turned to face the viewer.
    CacheSample rest;      ///< The particles as the mesh has them at rest, with all its slots.
};

/// An icosahedron with the normals of a sphere.
[[nodiscard]] Mesh ballShape();
[[nodiscard]] Mesh spriteShape();

/// Gives `mesh` a copy of the shape for each slot.
void setParticles(Mesh& mesh, ParticleShape shape);
/// Gives `mesh` this many loose triangles, which lie as `rest` has them.
void setLooseTriangles(Mesh& mesh, std::size_t triangles, const CacheSample& rest);

/// Puts triangles that share points near each other in the list, so that a bake can find each point by a short number.
void orderTriangles(CacheSample& sample);
/// The positions, normals and colours of a dynamic mesh's vertices, given its points.
[[nodiscard]] CacheSample verticesOf(const Mesh& mesh, const CacheSample& points);

/// Turns the sprites among `vertices`, which are those of such a mesh, so that their x, y and z are `axes`.
void turnSprites(CacheSample& vertices, const glm::mat3& axes);

} // namespace rigkiln
