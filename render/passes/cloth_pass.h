#pragma once

#include "core/cloth/player.h"
#include "render/kernel.h"
#include "render/mesh_streams.h"
#include "render/passes/cloth_solver.h"

namespace rigkiln::gpu {

/// Simulates a run of cloth on the device, and moves the posed streams of its meshes to the particles. Needs compute.
class ClothPass {
public:
    /// Holds on to the device, and to `meshes`, which has all of the rig's.
    ClothPass(Device& device, const ClothRun& run, std::span<const MeshStreams> meshes);

    [[nodiscard]] const ClothRun& run() const { return run_; }

    /// Simulates up to the frame's time, unless it gives the particles.
    void update(const ClothFrame& frame);
    /// Call once after each `update`, in a compute pass of its own, after the meshes are posed.
    void record(QRhiCommandBuffer& commands) const;

    [[nodiscard]] std::vector<glm::vec3> particlesAt(double time) { return player_.particlesAt(time); }

private:
    struct Dressed {
        int vertexCount = 0;
        Buffer uniforms;
        Buffer vertexBindings;
        std::array<Kernel, 2> kernels; ///< For the simulated particles, and for the given ones.
    };

    Device& device_;
    ClothRun run_;
    DeviceClothSolver solver_;
    ClothPlayer player_;
    Buffer given_; ///< Laid out as a ClothState.
    bool drawsGiven_ = false;
    std::vector<Dressed> meshes_;
};

} // namespace rigkiln::gpu
