#pragma once

#include "core/deform/deform.h"
#include "core/scene/frame.h"

namespace rigkiln::reference {

/// A frame's vertices in the world. A draw is one mesh of one instance, numbered in the order that a device takes
/// them: all instances of the first mesh, then of the next.
class Geometry {
public:
    /// Holds on to the rig of `frame` until the next call.
    void update(const Frame& frame);

    [[nodiscard]] std::uint32_t drawCount() const {
        return static_cast<std::uint32_t>(rig_->meshes.size()) * instanceCount_;
    }
    [[nodiscard]] int meshIndex(std::uint32_t draw) const { return static_cast<int>(draw / instanceCount_); }
    [[nodiscard]] int instance(std::uint32_t draw) const { return static_cast<int>(draw % instanceCount_); }
    [[nodiscard]] const Mesh& mesh(std::uint32_t draw) const { return rig_->meshes[meshIndex(draw)]; }

    /// False only where the whole draw is sure to be outside the view.
    [[nodiscard]] bool mayShow(std::uint32_t draw, const glm::mat4& toClip) const;

    /// Writes the positions of `out.size()` vertices from `first`.
    void positions(std::uint32_t draw, std::size_t first, std::span<glm::vec3> out) const;
    [[nodiscard]] PosedVertex vertex(std::uint32_t draw, std::uint32_t index) const;

private:
    void decodeClip(const CrowdFrame& crowd);

    const Rig* rig_ = nullptr;
    std::uint32_t instanceCount_ = 1;
    std::vector<PosedMesh> posed_; ///< Without a crowd.

    struct Placed {
        glm::vec3 position;
        FrameBlend blend;
    };
    std::vector<Placed> instances_; ///< With one.
    std::shared_ptr<const Vat> vat_;
    int clip_ = 0;
    std::vector<std::vector<PosedMesh>> clipFrames_; ///< Rest plus delta, by frame and mesh; normals not normalised.
};

} // namespace rigkiln::reference
