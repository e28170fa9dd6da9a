#pragma once

#include "render/device/kernel.h"
#include "render/model/skin_inputs.h"

namespace rigkiln::gpu {

/// Poses a crowd's skinned instances into a texture, from which they are drawn like one more baked frame each.
class LivePoses {
public:
    explicit LivePoses(Device& device);

    /// Readies the poses of the frame's skinned instances. Every call must have the same CrowdAssets.
    void update(Device& device, const Frame& frame);
    void record(QRhiCommandBuffer& commands) const;

    /// For each skinned instance: its index, and where its pose starts, now and a frame earlier.
    [[nodiscard]] const std::vector<glm::uvec4>& places() const { return places_; }
    [[nodiscard]] QRhiTexture* texture() const { return texture_.get(); }

private:
    struct Skin {
        SkinInputs inputs;
        Kernel kernel;
        glm::uvec2 groups{0};
    };

    /// Poses a character's instances in compute. `first` is where the first of the poses goes.
    void poseOnDevice(Device& device, int character, const Rig& rig, std::span<const Pose* const> poses,
                      std::uint32_t first);

    Image texture_;
    std::vector<glm::uvec4> places_;
    std::map<int, std::vector<Skin>> skins_; ///< The skin of each mesh, by character.
    std::vector<const Skin*> due_;
};

} // namespace rigkiln::gpu
