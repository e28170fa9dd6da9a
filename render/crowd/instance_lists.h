#pragma once

#include "render/crowd/cells.h"
#include "render/crowd/live_poses.h"
#include "render/crowd/tables.h"

namespace rigkiln::gpu {

/// Evaluates and culls a crowd's instances, and lists those that each view sees by class, in order of index.
/// Without compute the CPU does so, and its cost then grows with the crowd.
class InstanceLists {
public:
    /// It holds on to `atlas`.
    InstanceLists(Device& device, const CrowdAssets& crowdAssets, const ClipAtlas& atlas);

    /// Updates the lists at once, after posing `live`, and waits for the counts.
    void update(Device& device, const Frame& frame, std::vector<CharacterTable> characterParams, const LivePoses& live);

    /// Where a class is in the list.
    struct Range {
        std::uint32_t first = 0;
        std::uint32_t count = 0;
    };
    [[nodiscard]] const std::vector<Range>& ranges() const { return ranges_; }
    [[nodiscard]] const Buffer& list() const { return list_; }
    [[nodiscard]] QRhiTexture* states() const { return states_.get(); }
    /// The bytes that are kept for all instances together. The counts of blocks, and the states of a frame
    /// earlier that motion needs, are scratch.
    [[nodiscard]] std::int64_t instanceBytes() const;

private:
    void makeRoom(Device& device, const Frame& frame);
    [[nodiscard]] std::vector<std::uint32_t> chooseOnDevice(Device& device, const Frame& frame, const LivePoses& live);
    [[nodiscard]] std::vector<std::uint32_t> chooseOnHost(Device& device, const Frame& frame, const LivePoses& live);

    const ClipAtlas& atlas_;
    std::size_t classCount_;
    std::vector<CharacterTable> characterTables_;
    std::vector<Range> ranges_;
    Image states_;
    Buffer list_;

    // The members below exist only with compute.
    Buffer uniforms_;
    std::optional<Cells> cells_;
    Buffer sentTables_;
    std::shared_ptr<const CrowdLayout> layout_; ///< The layout that `sentLayout_` holds.
    Buffer sentLayout_;
    Buffer skinned_;
    Buffer classes_;
    Buffer counts_;
    Buffer totals_;
    Buffer starts_;
    std::array<Kernel, 4> kernels_; ///< The choose, sum, plan and list kernels.
};

} // namespace rigkiln::gpu
