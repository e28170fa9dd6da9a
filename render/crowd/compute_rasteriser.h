#pragma once

#include "render/crowd/subject.h"
#include "render/device/pixel_pass.h"

#include <map>

namespace rigkiln::gpu {

/// Draws a crowd's small triangles in compute, where the hardware would spend its time setting them up, over what the
/// hardware drew of the rest.
///
/// The list of visible meshlets is never stored. A class's instances each take the same meshlets, so the prefix sums of
/// the classes say which instance and meshlet any slot of it is.
class ComputeRasteriser {
public:
    enum class Output { Shadow, Surface, Motion, Capture };

    /// Holds on to the subject's model and crowd, and to `drawn`, which is where the hardware draws.
    ComputeRasteriser(Device& device, const Subject& subject, Output output, const Framebuffer& drawn);
    ComputeRasteriser(const ComputeRasteriser&) = delete;
    ComputeRasteriser& operator=(const ComputeRasteriser&) = delete;
    ~ComputeRasteriser();

    /// Starts to draw, at the framebuffer's size, what the crowd last chose, and returns the number of batches that it
    /// takes. `before` is recorded first, and then `drawLarge`, which fills the framebuffer. Either may be empty:
    /// merely clearing a framebuffer takes some chips as long as drawing a thousand characters.
    int begin(Device& device, const Frame& frame, const Recording& before, const Recording& drawLarge);
    /// Records the last step, which so shares a submission with whatever follows.
    void finish(QRhiCommandBuffer& commands) const { lastStep_(commands); }
    /// The nearest depths of both rasterisers. A capture's are its own alone, and 1 where it drew nothing.
    [[nodiscard]] QRhiTexture* depths() const { return depths_.get(); }
    /// The colours at those depths, or a layer for each of a capture's targets.
    [[nodiscard]] QRhiTexture* results() const { return results_.get(); }

private:
    struct Job;
    struct Dispatch;
    using Batch = std::vector<Dispatch>;

    static void addJob(Batch& batch, const std::pair<std::string, int>& kernel, Job job);
    [[nodiscard]] std::vector<Batch> planBatches(const Frame& frame, std::uint32_t maxSlots) const;
    /// Uploads a batch's jobs. `binRoom` is the number of fragments that a bin holds, or 0 to keep none.
    void setJobs(Device& device, const Batch& batch, std::uint32_t binRoom = 0);
    /// Makes room for the target's size, and returns the fragments that a bin then holds.
    std::uint32_t makeRoom(Device& device, glm::ivec2 size);
    void recordRaster(QRhiCommandBuffer& commands, const Batch& batch, bool findsIds) const;
    void recordDepths(QRhiCommandBuffer& commands, const Batch& batch, bool startsEmpty) const;
    void recordShading(QRhiCommandBuffer& commands, const Batch& batch) const;
    void prepareShading(Device& device, const Frame& frame);

    const Model& model_;
    const DeviceCrowd& crowd_;
    Output output_;
    ViewKind viewKind_;
    std::vector<Binding> shared_;
    const RenderTarget& target_;
    /// On an H100, a palette of bones saves Vulkan 30% of a large crowd's time, and costs OpenGL as much.
    bool prefersPalette_;
    bool splitsMeshlets_; ///< Whether the device has so many threads that several groups should share a meshlet.
    std::vector<Batch> batches_;
    glm::ivec2 size_{0};
    glm::uvec2 clears_{0};       ///< The groups that clear the visibility buffer.
    bool keptFragments_ = false; ///< Whether the bins held all fragments, so that the ids need no second rasterising.
    Recording lastStep_;
    quint32 jobBytes_; ///< The size of a dispatch's jobs in bytes, with the device's alignment.
    Buffer jobs_;
    Buffer visibility_;
    Image depths_;
    Kernel beginEmpty_;
    Kernel beginFromHardware_;
    Buffer fragments_;
    Buffer lastPlaces_; ///< The last place that was filled in each bin.
    /// NVIDIA's OpenGL moves a buffer that is read back into the host's memory, where atomics are 100 times slower.
    Buffer lastPlacesCopy_;
    Kernel clearBins_;
    Kernel copyBins_;
    std::vector<Binding> rasterBindings_;
    /// The kernels that jobs have needed so far, by their shaders' names and any impostor's mesh.
    std::map<std::pair<std::string, int>, Kernel> rasters_;
    Kernel findIds_;
    Kernel copyDepths_;

    // The members below are not used for shadows.
    Image results_;
    Buffer runs_;
    Buffer materials_;
    std::vector<MaterialUniforms> uploadedMaterials_;
    std::vector<std::pair<Buffer, Kernel>> shaders_; ///< The shading kernel for each set of textures.
};

} // namespace rigkiln::gpu
