#pragma once

#include "core/assets/cloth/solver.h"
#include "render/device/device.h"

namespace rigkiln::gpu {

/// Solves garments on a device. All that fit a workgroup take a step in one dispatch (shaders/cloth_small.comp); each
/// of the others takes a dispatch for every batch (shaders/cloth_large.comp). Needs compute.
class DeviceClothSolver final : public ClothSolver {
public:
    /// The size of the shared array in cloth_small.comp.
    static constexpr std::size_t maxWorkgroupParticles = 1024;

    /// Holds on to the device and the garments. One with more particles than `largeFrom` takes the large path.
    DeviceClothSolver(Device& device, std::span<const Garment> garments, std::size_t largeFrom = maxWorkgroupParticles);

    void run(const ClothSteps& steps) override;
    [[nodiscard]] ClothState state() override;
    void restore(const ClothState& state) override;

    /// The state buffer, which starts with the planes of a ClothState.
    [[nodiscard]] QRhiBuffer* stateBuffer() const { return state_.get(); }
    [[nodiscard]] std::uint32_t particleCount() const { return particleCount_; }

private:
    struct Placed {
        std::size_t inputsAt = 0; ///< Where its data starts in a step's inputs, in vectors.
        bool large = false;
        int firstPhase = 0;
    };

    void describeGarments(std::size_t largeFrom);
    void describeJobs();
    void recordLarge(QRhiCommandBuffer& commands, int slot, std::size_t garment, ClothStep::Kind kind) const;
    void bind(QRhiCommandBuffer& commands, int slot, int phase) const;

    Device& device_;
    std::span<const Garment> garments_;
    std::vector<Placed> placed_;
    std::uint32_t particleCount_ = 0;
    std::size_t stepVectors_ = 0;
    std::vector<glm::vec4> packed_;
    std::vector<Buffer> constants_; ///< The table, particles and constraints.
    Buffer jobs_;
    Buffer phases_;
    Buffer inputs_;
    Buffer state_;
    Buffer lambdas_;
    Bindings bindings_;
    QRhiComputePipeline* small_ = nullptr; ///< Each pipeline is null if no garment needs it.
    QRhiComputePipeline* large_ = nullptr;
};

} // namespace rigkiln::gpu
