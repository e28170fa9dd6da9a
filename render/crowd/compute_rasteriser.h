#pragma once

#include "render/crowd/device_crowd.h"
#include "render/model.h"
#include "render/passes/screen_pass.h"

namespace rigkiln::gpu {

/// Draws a crowd's small triangles in compute, where the hardware would spend its time setting them up, and merges them
/// into a pass by depth.
///
/// The list of visible meshlets is never stored. A class's instances each take the same meshlets, so the prefix sums of
/// the classes say which instance and meshlet any slot of it is.
class ComputeRasteriser {
public:
    enum class Output { Shadow, Surface, Motion, Capture };

    /// Holds on to the model, the crowd and the target. `shared` has the eye's uniforms, the crowd's bindings and, but
    /// for shadows, the shadow map.
    ComputeRasteriser(Device& device, const Model& model, const DeviceCrowd& crowd, Output output,
                      const std::vector<Binding>& shared, const RenderTarget& target);

    /// Draws now, at the target's size, what the crowd last chose. Returns the number of batches that it took.
    int run(Device& device, const Frame& frame);
    /// Call within the target's pass.
    void merge(QRhiCommandBuffer& commands) const;

private:
    struct Job;
    using Batch = std::vector<Job>;

    [[nodiscard]] std::vector<Batch> planBatches(std::uint32_t mostSlots) const;
    /// `binRoom` is 0 to keep no fragments.
    void setJobs(Device& device, const Batch& batch, std::uint32_t binRoom = 0);
    /// Makes room for the target's size, and returns the fragments that a bin then holds.
    std::uint32_t makeRoom(Device& device, glm::ivec2 size);
    void recordRaster(QRhiCommandBuffer& commands, const Batch& batch, bool findsIds) const;
    void prepareShading(Device& device, const Frame& frame);

    const Model& model_;
    const DeviceCrowd& crowd_;
    Output output_;
    std::vector<Binding> shared_;
    const RenderTarget& target_;
    bool drew_ = false;
    quint32 jobBytes_; ///< With the device's alignment.
    Buffer jobs_;
    Buffer visibility_;
    Image depths_;
    Kernel clear_;
    Buffer fragments_;
    Buffer lastPlaces_; ///< In each bin.
    /// NVIDIA's OpenGL moves a buffer that is read back into the host's memory, where atomics are 100 times slower.
    Buffer lastPlacesCopy_;
    Kernel clearBins_;
    Kernel copyBins_;
    std::array<Kernel, 2> rasters_; ///< For baked instances, and for skinned ones.
    Kernel findIds_;
    Kernel copyDepths_;

    // Not for shadows.
    Image results_;
    Buffer runs_;
    Buffer materials_;
    std::vector<Material> uploadedMaterials_;
    std::vector<std::pair<Buffer, Kernel>> shaders_; ///< For each set of textures.

    std::optional<ScreenPass> merge_;
};

} // namespace rigkiln::gpu
