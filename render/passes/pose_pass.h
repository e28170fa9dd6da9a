#pragma once

#include "render/mesh_streams.h"

namespace rigkiln::gpu {

/// Poses one mesh into its position and normal streams, with shaders/pose.comp. A frame uploads only the joints
/// and the morph weights. Without compute, the CPU poses and the streams are uploaded.
class MeshPoser {
public:
    /// Holds on to `mesh` and `streams`.
    MeshPoser(Device& device, const Mesh& mesh, const MeshStreams& streams);

    void update(Device& device, const MeshPose& pose);

private:
    friend class PosePass;

    const Mesh* mesh_;
    const MeshStreams* streams_;
    std::vector<Buffer> constants_;
    Buffer pose_;
    Bindings bindings_;
};

/// Poses all the meshes of a rig, before anything draws them.
class PosePass {
public:
    PosePass(Device& device, const Rig& rig, std::span<const MeshStreams> streams);

    void update(Device& device, const Pose& pose);
    void record(QRhiCommandBuffer& commands) const;

private:
    std::vector<MeshPoser> meshes_;
    ComputePipeline pipeline_; ///< Null without compute.
};

/// The threads of a group in the shaders that take a vertex each.
inline constexpr int vertexGroupSize = 256;

} // namespace rigkiln::gpu
