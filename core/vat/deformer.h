#pragma once

#include "core/vat/coding.h"
#include "core/vat/take.h"

#include <mutex>

namespace rigkiln {

struct Cloth;

/// Poses meshes of a rig, with their cloth, as deltas from rest. Vertices are numbered through the meshes. It holds on
/// to the rig, and may be used from many threads at once.
class Deformer {
public:
    /// `meshes` are indices into the rig's.
    Deformer(const Rig& rig, std::span<const int> meshes, bool tangents, std::shared_ptr<const Cloth> cloth);

    [[nodiscard]] const Rig& rig() const { return rig_; }
    [[nodiscard]] std::vector<int> meshes() const;
    [[nodiscard]] std::size_t vertexCount() const { return vertexCount_; }
    /// What a stream's deltas are added to.
    [[nodiscard]] const VertexPlanes& rest(int stream) const { return rest_[stream]; }
    [[nodiscard]] const Box& restBounds() const { return restBounds_; }
    /// The meshes at rest, in the world, with the lookup UVs of `lookups`.
    [[nodiscard]] Rig restMesh(const VatLayout& lookups) const;

    struct Instant {
        const Take* take = nullptr;
        float time = 0;
    };
    /// Gives `block` a frame for each instant, padded with zeros to `texels`.
    void pose(std::span<const Instant> instants, FrameBlock& block, std::size_t texels = 0) const;

private:
    struct Part {
        int mesh = 0;
        std::size_t firstVertex = 0;
        std::vector<RestVertex> rest;
        Mesh tangentMesh; ///< The mesh with its tangents in place of its normals, if they are baked.
        std::vector<RestVertex> tangentRest;
    };
    /// A clip's cloth at evenly spaced times, simulated by the first thread that needs it.
    struct ClothFrames {
        std::once_flag simulated;
        std::vector<std::vector<glm::vec3>> particles;
    };

    [[nodiscard]] std::vector<glm::vec3> particlesAt(int clip, float time) const;
    [[nodiscard]] std::vector<glm::vec3> particlesAt(const Instant& instant) const;
    void dress(const Instant& instant, const Pose& pose, int frame, const FrameBlock& block) const;

    const Rig& rig_;
    bool tangents_;
    std::shared_ptr<const Cloth> cloth_;
    std::vector<Part> parts_;
    std::size_t vertexCount_ = 0;
    std::array<VertexPlanes, 3> rest_;
    Box restBounds_;
    mutable std::vector<ClothFrames> clothFrames_; ///< For the rest pose, then for each clip.
};

/// The instants of some of a bake's frames. `takes` are those of its clips.
[[nodiscard]] std::vector<Deformer::Instant> instantsOf(const VatShape& shape, std::span<const Take> takes,
                                                        FrameRange frames);

/// The mesh with its tangents, generated if need be, in place of its normals.
[[nodiscard]] Mesh withTangentsAsNormals(Mesh mesh);

} // namespace rigkiln
