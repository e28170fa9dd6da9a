#pragma once

#include "core/assets/rig/clip.h"
#include "core/assets/rig/finding.h"
#include "core/assets/rig/material.h"
#include "core/assets/rig/mesh.h"
#include "core/assets/rig/transform.h"

#include <functional>
#include <optional>

namespace rigkiln {

/// The most vertices that one rig may have, over all its meshes.
inline constexpr int maxVertices = 16'000'000;

struct Node {
    std::string name;
    int parent = -1; ///< The parent's index, which is always lower, or -1 for a root.
    Transform rest;
    /// The rest transform where the file gives a matrix, which may hold shear. A clip's channel sets it aside.
    std::optional<glm::mat4> matrix;
};

/// Turns a node as another is turned from its rest, as VRMC_node_constraint defines it.
struct RotationConstraint {
    enum class Kind { Rotation, Roll, Aim };

    Kind kind = Kind::Rotation;
    int node = 0;
    int source = 0;
    glm::vec3 axis{1, 0, 0}; ///< The node's own axis to roll about, or to aim at the source.
    float weight = 1;
};

/// A sphere or capsule that spring bones keep out of. Its ends are in its node's space.
struct SpringCollider {
    int node = 0;
    glm::vec3 from{0};
    glm::vec3 to{0};
    float radius = 0;
};

/// A node that swings behind its parent, as VRMC_springBone defines it.
struct SpringBone {
    int node = 0;
    glm::vec3 tail{0};    ///< The point that swings, in the node's space.
    glm::vec3 gravity{0}; ///< How fast the tail is moved by its weight, in metres a second.
    float stiffness = 1;  ///< How fast it is moved towards its posed direction, likewise.
    float drag = 0.5f;    ///< The fraction of its velocity that it loses in a step.
    float radius = 0;     ///< The distance that it keeps from colliders, in metres.
    int centre = -1;      ///< The node whose motion carries it along, or -1.
    std::vector<SpringCollider> colliders;
};
/// The largest plausible size of a rig, in metres. A rig that is larger is probably in another unit.
inline constexpr float largestPlausibleSize = 20;

enum class UpAxis { X, Y, Z };

/// A character as imported, in right-handed, Y-up world space: metres where the file states a unit.
struct Rig {
    std::string name;
    std::vector<Node> nodes;
    std::vector<Mesh> meshes;
    std::vector<Material> materials;
    std::vector<Texture> textures;
    std::vector<Clip> clips;
    std::vector<RotationConstraint> constraints; ///< The clips hold their results already.
    std::vector<SpringBone> springBones;         ///< Parents come first. A reader leaves them out of the clips.
    std::vector<Finding> findings;
    // What the file said of itself, which its nodes have undone.
    float fileUnit = 1; ///< The length of the file's unit, in metres.
    UpAxis fileUp = UpAxis::Y;
    /// The paths of all files that it was read from or refers to, used or not. No output may replace one.
    std::vector<std::string> files;

    [[nodiscard]] std::int64_t vertexCount() const;
    [[nodiscard]] std::int64_t triangleCount() const;
    [[nodiscard]] bool hasCaches() const;
    /// The nodes that some skin is bound to, in order.
    [[nodiscard]] std::vector<int> jointNodes() const;
    /// A name for each node, all different.
    [[nodiscard]] std::vector<std::string> nodeLabels() const;
    /// The labels of the nodes in jointNodes.
    [[nodiscard]] std::vector<std::string> jointLabels() const;

    /// Removes the meshes that `isUnwanted` accepts, with their morph weights and caches in the clips, and their
    /// findings.
    void removeMeshes(const std::function<bool(const Mesh&)>& isUnwanted);
    /// Adds a finding, unless it is there already.
    void note(FindingCode code, std::string message, RigLocation location = {});
};

} // namespace rigkiln
