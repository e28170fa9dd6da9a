#pragma once

#include "render/device/kernel.h"
#include "render/model/mesh_streams.h"
#include "render/model/skin_inputs.h"

namespace rigkiln::gpu {

/// Poses one mesh into its position and normal streams, with shaders/pose.comp. A new pose uploads only the joints
/// and the morph weights, and an unchanged one costs nothing. Without compute, or where a cache moves the mesh, the CPU
/// poses and uploads the streams.
class PosePass {
public:
    /// Holds on to `mesh` and `streams`.
    PosePass(Device& device, UploadQueue& uploads, const Mesh& mesh, const MeshStreams& streams);

    /// Readies the streams to hold `pose`, and as their previous positions those of `previous`, if given. In steady
    /// playback those are the last frame's, and are copied on the device; otherwise they are posed now.
    void update(Device& device, const MeshPose& pose, const MeshPose* previous = nullptr);

    /// Poses the streams for another pass to write over, and so forgets what they hold.
    void lend(Device& device, const MeshPose& pose, bool keepPrevious);

    /// Whether `update` left work to record.
    [[nodiscard]] bool isDue() const { return due_; }
    /// Records the work that `update` left. Call it within a compute pass.
    void record(QRhiCommandBuffer& commands);

private:
    void setPose(Device& device, const MeshPose& pose, bool keepPrevious);

    const Mesh* mesh_;
    const MeshStreams* streams_;
    std::optional<SkinInputs> inputs_; ///< The shader's inputs; empty without compute.
    Kernel kernel_;
    MeshPose current_;
    MeshPose previous_;
    bool due_ = false;
};

} // namespace rigkiln::gpu
