#pragma once

#include "core/assets/cloth/solver/solver.h"
#include "render/device/device.h"

#include <optional>

namespace rigkiln::gpu {

struct ClothTables;

/// Solves garments on a device. Those that fit a workgroup are solved side by side, each in its own; any other takes a
/// dispatch for every phase. Needs compute.
class DeviceClothSolver final : public ClothSolver {
public:
    /// The size of the shared arrays in shaders/cloth_medium.comp.
    static constexpr std::size_t maxWorkgroupParticles = 1024;

    /// Holds on to the device and the garments. One with more particles than `largeFrom` takes the large path. Without
    /// that limit, so does any that has contacts on a software driver, which is quicker so.
    DeviceClothSolver(Device& device, std::span<const Garment> garments, std::optional<std::size_t> largeFrom = {});

    void run(const ClothSteps& steps) override;
    [[nodiscard]] ClothState state() override;
    void restore(const ClothState& state) override;

    /// The state buffer, which starts with the planes of a ClothState.
    [[nodiscard]] QRhiBuffer* stateBuffer() const { return state_.get(); }
    [[nodiscard]] std::uint32_t particleCount() const { return particleCount_; }

private:
    /// A large garment has the kernels from `Large` on, one for each kind of phase.
    enum class Kernel { Small, Medium, Large, LargeConstraints, LargeSurface, LargePairs };

    /// Mirrors Job in shaders/cloth_data.glsl.
    struct Job {
        std::uint32_t firstGarment = 0;
        std::uint32_t firstSubstep = 0;
        std::uint32_t substeps = 0;
        std::uint32_t phases = 0;
        std::uint32_t items = 0;
        std::uint32_t phase = 0;
    };

    struct Dispatch {
        Kernel kernel = Kernel::Small;
        std::uint32_t groups = 0;
        Job job;
    };

    [[nodiscard]] Kernel kernelFor(const Garment& garment, std::optional<std::size_t> largeFrom) const;
    void planLarge(const ClothTables& tables, std::uint32_t garment);
    /// Plans consecutive garments that have one kernel and one number of substeps.
    void planSideBySide(const ClothTables& tables, Kernel kernel, std::uint32_t first, std::uint32_t count);
    void recordStep(QRhiCommandBuffer& commands, const ClothSteps& steps, std::size_t step, int slot) const;

    Device& device_;
    std::span<const Garment> garments_;
    std::vector<std::uint32_t> inputsAt_; ///< Where each garment's inputs start in those of a step, in vectors.
    std::uint32_t particleCount_ = 0;
    std::size_t stepVectors_ = 0;
    std::vector<Dispatch> dispatches_; ///< Those of one step, in order.
    std::vector<glm::vec4> packed_;
    std::vector<Buffer> constants_;
    Buffer slots_;
    Buffer jobs_;
    Buffer inputs_;
    Buffer state_;
    Buffer scratch_;
    /// Each kernel has its own set, though all are alike. On Direct3D 11, Qt leaves the last kernel's registers bound
    /// if a set with offsets stays the same.
    std::array<Bindings, 6> bindings_;
    std::array<QRhiComputePipeline*, 6> pipelines_{}; ///< Each kernel's, or null if no garment needs it.
};

} // namespace rigkiln::gpu
