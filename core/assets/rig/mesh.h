#pragma once

#include <glm/glm.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace rigkiln {

/// A list for each vertex, all in one array.
template <class T>
struct PerVertex {
    std::vector<std::uint32_t> first{0}; ///< Where each vertex's list starts, then the end of the last.
    std::vector<T> items;

    [[nodiscard]] std::span<const T> of(std::size_t vertex) const {
        return {items.data() + first[vertex], items.data() + first[vertex + 1]};
    }

    /// Closes a vertex's list: the items added since the last call are its own.
    void endVertex() { first.push_back(static_cast<std::uint32_t>(items.size())); }
};

struct Joint {
    int node = 0;
    glm::mat4 inverseBind{1}; ///< The matrix from the mesh's space to the node's.
};

struct Influence {
    std::uint32_t joint = 0; ///< An index into Mesh::joints.
    float weight = 0;
};

/// How far one morph target moves one vertex at weight 1, before skinning.
struct MorphDelta {
    std::uint32_t target = 0;
    glm::vec3 position{0};
    glm::vec3 normal{0};
};

struct MorphTarget {
    std::string name;
    float restWeight = 0;
};

/// The most UV sets that are read of one mesh. With a bake's lookups they make the eight that engines take.
inline constexpr int maxUvSets = 7;

/// What stays the same from one of a cache's samples to the next. dynamic_mesh.h describes the last two.
enum class Topology { Fixed, Changing, Particles };
struct ParticleShape;
/// Triangles of one material. A rigid part is a mesh with one joint, so that everything deforms one way.
struct Mesh {
    std::string name;
    int node = 0;
    int material = 0;
    bool rigid = false;
    bool isHidden = false;           ///< Its file hides it.
    bool normalsAreTangents = false; ///< `normals` hold tangents, which an uneven scale turns as it does edges.

    std::vector<std::uint32_t> indices; ///< Three vertices a triangle, anticlockwise from the front at rest.
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;
    // Each of these lists is empty, or has one entry a vertex.
    std::vector<glm::vec4> tangents;                ///< w is the bitangent's sign.
    std::vector<glm::vec2> uvs;                     ///< v runs down from the image's top.
    std::vector<std::vector<glm::vec2>> furtherUvs; ///< The sets after the first.
    std::vector<glm::vec2> lookups;                 ///< In a bake's mesh, where each vertex is in the textures.
    std::vector<glm::vec3> colours;                 ///< The vertex colours, in linear light.
    std::vector<float> alphas;                      ///< Their alpha, which an opaque material ignores.

    std::vector<Joint> joints;
    /// Each vertex has one or more influences. They sum to 1 and the heaviest is first, except in a point skin, which
    /// takes them as given.
    PerVertex<Influence> influences;
    /// Makes the mesh a point skin: a point for each influence, in its joint's space. Normals and tangents are then
    /// in the space of the vertex's first joint, and `positions` only records the bind pose.
    std::vector<glm::vec3> points;
    float dualWeight = 0;        ///< The blend from linear skinning at 0 to dual quaternions at 1.
    std::vector<float> dualMask; ///< A factor on dualWeight for each vertex, or empty.

    std::vector<MorphTarget> morphTargets;
    PerVertex<MorphDelta> morphDeltas; ///< The deltas that move each vertex; unused without targets.

    /// The file's own number for each vertex's point, by which a point cache finds it. It is empty if that is not
    /// known.
    std::vector<std::uint32_t> pointNumbers;
    Topology topology = Topology::Fixed;
    std::shared_ptr<const ParticleShape> particles; ///< It is set for a mesh of particles.

    [[nodiscard]] bool isDynamic() const { return topology != Topology::Fixed; }

    [[nodiscard]] bool isPointSkinned() const { return !points.empty(); }
    /// The number of matrices in this mesh's MeshPose.
    [[nodiscard]] std::size_t paletteSize() const {
        return joints.size() * (isPointSkinned() && !morphTargets.empty() ? 2 : 1);
    }
    [[nodiscard]] float dualWeightAt(int vertex) const {
        return dualMask.empty() ? dualWeight : dualWeight * dualMask[vertex];
    }
    /// A vertex's UV in the first set, and then in the second. A set that the mesh lacks gives zeros.
    [[nodiscard]] glm::vec4 uvPairAt(std::size_t vertex) const {
        return {uvs.empty() ? glm::vec2(0) : uvs[vertex], furtherUvs.empty() ? glm::vec2(0) : furtherUvs[0][vertex]};
    }
    [[nodiscard]] int vertexCount() const { return static_cast<int>(positions.size()); }
    [[nodiscard]] int triangleCount() const { return static_cast<int>(indices.size() / 3); }
};

/// All that a mesh has for each vertex, but for a point skin's points.
[[nodiscard]] inline auto vertexStreams(Mesh& mesh) {
    return std::tie(mesh.positions, mesh.normals, mesh.tangents, mesh.uvs, mesh.furtherUvs, mesh.lookups, mesh.colours,
                    mesh.alphas, mesh.influences, mesh.dualMask, mesh.morphDeltas, mesh.pointNumbers);
}

/// Makes all of `mesh` follow its node.
void bindRigidly(Mesh& mesh);

/// How far a morph target moves one vertex, in a list of that target's vertices.
struct VertexDelta {
    std::uint32_t vertex = 0;
    glm::vec3 position{0};
    glm::vec3 normal{0};

    [[nodiscard]] bool moves() const { return position != glm::vec3(0) || normal != glm::vec3(0); }
};

/// Stores morph targets, each given as the vertices that it moves.
void setMorphDeltas(Mesh& mesh, std::span<const std::vector<VertexDelta>> targets);

/// Gives the mesh these of its vertices, in this order; one may come several times. Its indices stay as they are.
void keepVertices(Mesh& mesh, std::span<const std::uint32_t> kept);

[[nodiscard]] int maxInfluences(const Mesh& mesh);

/// The index, for each position, of the first position that is exactly the same.
[[nodiscard]] std::vector<std::uint32_t> firstAtSamePlace(std::span<const glm::vec3> positions);

/// Unit normals, each the area-weighted mean of the faces that share the vertex.
[[nodiscard]] std::vector<glm::vec3> smoothNormals(std::span<const glm::vec3> positions,
                                                   std::span<const std::uint32_t> indices);

/// Sets the vertex colours, and their alpha unless that is 1 everywhere.
void setColours(Mesh& mesh, std::span<const glm::vec4> colours);

/// Drops the vertices that no triangle uses.
void keepUsedVertices(Mesh& mesh);

} // namespace rigkiln
