#pragma once

#include "core/assets/cloth/player.h"
#include "render/device/kernel.h"
#include "render/model/cloth_solver.h"
#include "render/model/mesh_streams.h"

namespace rigkiln::gpu {

/// Simulates a run of cloth on the device, and moves the posed streams of its meshes to the particles. Needs compute.
class ClothPass {
public:
    /// Holds on to the device, and to `meshes`, which has all of the rig's.
    ClothPass(Device& device, const ClothRun& run, std::span<const MeshStreams> meshes);

    [[nodiscard]] const ClothRun& run() const { return run_; }

    /// Simulates up to the frame's time, unless it gives the particles.
    void update(const ClothFrame& frame);
    /// Records the move of the streams. Call it once after each `update`, in a compute pass of its own, after
    /// the meshes are posed.
    void record(QRhiCommandBuffer& commands) const;

    [[nodiscard]] std::vector<glm::vec3> particlesAt(double time) { return player_.particlesAt(time); }

private:
    struct ClothedRig {
        int vertexCount = 0;
        Buffer uniforms;
        Buffer vertexBindings;
        std::array<Kernel, 2> kernels; ///< The kernels for simulated and for given particles.
    };

    Device& device_;
    ClothRun run_;
    DeviceClothSolver solver_;
    ClothPlayer player_;
    Buffer given_; ///< The particles that a frame gives, laid out as a ClothState.
    bool drawsGiven_ = false;
    std::vector<ClothedRig> meshes_;
};

} // namespace rigkiln::gpu
