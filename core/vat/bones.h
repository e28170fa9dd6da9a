#pragma once

#include "core/vat/deformer.h"
#include "core/vat/vat.h"

namespace rigkiln {

/// A rig's skin as bone textures can hold it: bones that only move, turn and scale evenly, with one or four a vertex.
/// What that loses (morphs, shear, further influences, dual quaternions) shows in the bake's measured error.
class Bones {
public:
    /// Holds on to the rig. `meshes` are indices into its own.
    Bones(const Rig& rig, std::span<const int> meshes, VatMode mode);

    [[nodiscard]] int count() const { return static_cast<int>(bones_.size()); }
    /// For each vertex, numbered through the meshes.
    [[nodiscard]] const std::vector<BoneWeights>& weights() const { return weights_; }
    /// Moves the vertices of Deformer::restMesh to the pose that the bones start from.
    void bind(Rig& mesh) const;
    /// Gives `block` a frame for each instant, padded to `texels`.
    void pose(std::span<const Deformer::Instant> instants, FrameBlock& block, std::size_t texels) const;
    /// Holds every vertex in a frame of such a block.
    [[nodiscard]] Box bounds(const FrameBlock& block, int frame) const;

private:
    struct Bone {
        int node = 0;
        glm::mat4 toNode{1}; ///< From the bound mesh's space.
        Box reach;           ///< Of its vertices there.
    };

    [[nodiscard]] int boneFor(int node, const glm::mat4& toNode);
    void addWeights(const Mesh& mesh, const MeshPose& bound, const glm::mat4& placement);

    const Rig& rig_;
    std::vector<int> meshes_;
    bool weighted_;
    std::vector<MeshPose> bindPoses_; ///< For each mesh.
    std::vector<Bone> bones_;
    std::multimap<int, int> byNode_;
    std::vector<BoneWeights> weights_;
};

/// A bone's texels in a frame of a block.
[[nodiscard]] inline BoneTexels boneIn(const FrameBlock& block, int frame, std::size_t bone) {
    return {block.texel(0, frame, bone, 4), block.texel(1, frame, bone, 4)};
}

} // namespace rigkiln
