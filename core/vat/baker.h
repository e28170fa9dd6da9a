#pragma once

#include "core/base/aligned.h"
#include "core/deform/deltas.h"
#include "core/vat/plan.h"

#include <mutex>

namespace rigkiln {

/// The deltas of a few consecutive frames. Reuse one to reuse its memory.
class FrameBlock {
public:
    [[nodiscard]] FrameRange frames() const { return frames_; }
    /// Of each frame's vertices, with the deltas rounded as the format will.
    [[nodiscard]] std::span<const Box> bounds() const { return bounds_; }

    /// One axis of a stream in frame `index` of the block: a float for every texel of the frame, padding zero.
    [[nodiscard]] const float* plane(VatStream stream, int index, int axis) const {
        return stream == VatStream::Tangent ? tangents_.plane(index, 3 + axis)
                                            : planes_.plane(index, 3 * static_cast<int>(stream) + axis);
    }

private:
    friend class Baker;
    FrameRange frames_;
    std::vector<Box> bounds_;
    AlignedArray<float> memory_;
    DeltaPlanes planes_;
    DeltaPlanes tangents_; ///< In the normals' places.
};

/// Poses the frames of a plan. It holds on to the rig, and may be used from many threads at once.
class Baker {
public:
    /// Frames that a block should have: whole SIMD vectors, and whole 16-row chunks of an EXR.
    static constexpr int blockFrames = 16;

    Baker(const Rig& rig, BakePlan plan);

    [[nodiscard]] const VatShape& shape() const { return plan_.shape; }

    /// The mesh that the deltas are added to: the rest pose in the world, with lookup UVs.
    [[nodiscard]] Rig restMesh() const;

    /// Fails where a delta is not finite, or is too large for the format.
    [[nodiscard]] Result<> pose(FrameRange frames, FrameBlock& block) const;

    /// Bytes that a block of `frames` takes.
    [[nodiscard]] std::size_t blockBytes(int frames) const;

    /// The shape, with each clip's bounds gathered from those of all the bake's frames.
    [[nodiscard]] VatShape boundedShape(std::span<const Box> frameBounds) const;

private:
    struct Part {
        int firstVertex = 0;
        std::vector<RestVertex> rest;
        Mesh tangentMesh; ///< The mesh with its tangents in place of its normals, if they are baked.
        std::vector<RestVertex> tangentRest;
    };

    [[nodiscard]] std::size_t planeStride() const;
    [[nodiscard]] std::size_t clipOf(int frame) const;
    void deform(std::span<const Pose> poses, const FrameBlock& block) const;
    void dress(const Pose& pose, int frame, const FrameBlock& block) const;
    [[nodiscard]] Result<> measure(FrameBlock& block) const;

    const Rig& rig_;
    BakePlan plan_;
    std::vector<Part> parts_;

    /// A clip's cloth, simulated by the first thread that needs it.
    struct ClothFrames {
        std::once_flag simulated;
        std::vector<std::vector<glm::vec3>> particles;
    };
    mutable std::vector<ClothFrames> cloth_;

    std::array<std::vector<float>, 3> restPlanes_; ///< Every vertex's rest x, y and z.
};

} // namespace rigkiln
