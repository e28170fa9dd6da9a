#pragma once

#include "core/assets/deform/deform.h"
#include "core/playback/frame/tiers.h"

namespace rigkiln::reference {

/// What stays the same for the camera's view and the sun's: a rig's pose, or a crowd's decoded clips and skinned
/// instances.
class Poses {
public:
    /// Holds on to `frame` until the next call.
    void update(const Frame& frame);

private:
    friend class Geometry;
    using Meshes = std::vector<PosedMesh>;

    void decode(const CrowdAssets& crowdAssets);

    const Frame* frame_ = nullptr;
    std::array<std::vector<Meshes>, 2> posed_; ///< The rig or each skinned instance, posed now and a frame earlier.
    std::shared_ptr<const CrowdAssets> decoded_;
    std::vector<std::vector<std::vector<Meshes>>>
        clips_; ///< The meshes by character, clip and frame; normals are not normalised.
};

/// One mesh of one instance, at one level of detail.
class Draw {
public:
    int mesh = 0; ///< The mesh's index in the frame's rig.
    int instance = 0;
    std::span<const std::uint32_t> indices; ///< Three of the mesh's vertices a triangle.
    std::span<const std::uint32_t> corners; ///< The same triangles, in the numbering of `positions`.
    std::size_t pointCount = 0;
    glm::vec3 tint{1};
    /// What an impostor's card shows.
    struct Card {
        const Impostor* impostor = nullptr; ///< It is null for any other mesh.
        glm::mat3 axes{1};
        Impostor::Card own;
        float scale = 1;
        glm::vec3 centre{0};
    };
    Card card;

    /// Writes where `out.size()` points from `first` are in the world.
    void positions(std::size_t first, std::span<glm::vec3> out) const;
    [[nodiscard]] PosedVertex vertex(std::uint32_t index) const;
    /// The colour that a bake gives a vertex, and its radius if it is a sprite's corner.
    [[nodiscard]] VertexLook look(std::uint32_t index) const;

private:
    friend class Geometry;

    [[nodiscard]] glm::vec3 mixed(std::vector<glm::vec3> PosedMesh::* stream, std::uint32_t index) const;
    [[nodiscard]] PosedVertex boned(std::uint32_t index) const;
    [[nodiscard]] glm::vec3 position(std::uint32_t index) const;

    std::span<const std::uint32_t>
        points_; ///< The vertex of each point; empty outside a crowd, where they are the same.
    std::array<const PosedMesh*, 4> frames_{}; ///< The two frames that are blended for each of two clips.
    glm::vec2 fractions_{0};
    Instance state_;
    // Bones do not move a vertex along a line between two frames, so those are played as they are drawn.
    const Vat* bones_ = nullptr;
    const Mesh* rest_ = nullptr;
    std::array<FrameBlend, 2> blends_;
    glm::mat3 facing_{1};
};

/// What one view sees of a frame, as numbered draws.
class Geometry {
public:
    enum class When { Now, Earlier };

    /// Holds on to `poses` and their frame.
    Geometry(const Poses& poses, ViewKind viewKind);

    [[nodiscard]] std::uint32_t drawCount() const { return drawCount_; }
    [[nodiscard]] Draw draw(std::uint32_t index, When when = When::Now) const;
    [[nodiscard]] int meshIndex(std::uint32_t index) const { return runOf(index).mesh; }
    [[nodiscard]] std::size_t triangleCount(std::uint32_t index) const { return runOf(index).indices.size() / 3; }
    [[nodiscard]] std::optional<CrowdStatistics> statistics() const;

private:
    /// Consecutive draws of one mesh at one tier.
    struct Run {
        std::uint32_t first = 0;
        int mesh = 0;
        std::span<const std::uint32_t> indices;
        const LodPart* part = nullptr; ///< The part of the level of detail, or null outside a crowd.
        int tier = 0;
        std::span<const std::uint32_t> instances;
    };

    [[nodiscard]] const Run& runOf(std::uint32_t index) const {
        return *(std::ranges::upper_bound(runs_, index, {}, &Run::first) - 1);
    }

    const Poses& poses_;
    const Frame& frame_;
    glm::mat3 facing_;
    glm::vec4 viewer_;
    TierLists lists_;
    std::vector<Run> runs_;
    std::uint32_t drawCount_ = 0;
};

} // namespace rigkiln::reference
