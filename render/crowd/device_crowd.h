#pragma once

#include "render/crowd/instance_lists.h"
#include "render/crowd/meshlets.h"
#include "render/model/mesh_streams.h"

namespace rigkiln::gpu {

/// A crowd on the device: its clips, levels of detail and meshlets, and what was chosen of it for the last frame.
class DeviceCrowd {
public:
    /// One mesh at one tier, for all the instances of a class.
    struct Draw {
        int mesh = 0;
        std::uint32_t drawClass = 0;
        std::uint32_t firstIndex = 0;
        std::uint32_t indexCount = 0;
    };

    DeviceCrowd(Device& device, const Frame& frame);

    [[nodiscard]] bool matches(const Frame& frame) const {
        return frame.isCrowd() && frame.crowd().crowdAssets == crowdAssets_ && frame.rig == rig_;
    }

    /// Evaluates, culls and lists the instances. An unset crossover counts as 0.
    void update(Device& device, const Frame& frame);

    /// Returns those of the hardware's draws for a view that have any instances.
    [[nodiscard]] std::vector<const Draw*> drawsFor(ViewKind viewKind) const;
    /// Records one draw. Call it with the pipeline and its resources set.
    void record(QRhiCommandBuffer& commands, const Draw& draw, const MeshStreams& streams) const;

    /// The bindings that shaders/vat.glsl declares.
    [[nodiscard]] std::vector<Binding> bindings(Binding::StageFlags stages) const;
    [[nodiscard]] const CrowdAssets& crowdAssets() const { return *crowdAssets_; }
    [[nodiscard]] const InstanceLists& lists() const { return lists_; }
    /// The meshlets, which are made by the first update that has work for the compute rasteriser.
    [[nodiscard]] const Meshlets& meshlets() const { return *meshlets_; }
    [[nodiscard]] const CrowdStatistics& statistics() const { return statistics_; }

    /// Reads back the meshes of each instance in turn, posed by the code that draws them. Needs compute.
    [[nodiscard]] std::vector<PosedMesh> read(Device& device, const Frame& frame, std::span<const MeshStreams> meshes,
                                              std::span<const int> instances);

private:
    void listDraws(Device& device);

    std::shared_ptr<const CrowdAssets> crowdAssets_;
    std::shared_ptr<const Rig> rig_;
    QRhiSampler* sampler_;
    ClipAtlas atlas_;
    LivePoses live_;
    std::vector<Draw> draws_;
    Buffer indices_;
    InstanceLists lists_;
    std::optional<Meshlets> meshlets_;
    CrowdStatistics statistics_;
};

} // namespace rigkiln::gpu
