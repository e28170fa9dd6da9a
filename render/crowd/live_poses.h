#pragma once

#include "render/kernel.h"
#include "render/skin_inputs.h"

namespace rigkiln::gpu {

/// Poses a crowd's skinned instances into a texture, from which they are drawn like one more baked frame each.
class LivePoses {
public:
    explicit LivePoses(Device& device);

    /// Call with frames of one cast only.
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

    /// `first` is where the first of the poses goes.
    void poseOnDevice(Device& device, int character, const Rig& rig, std::span<const Pose* const> poses,
                      std::uint32_t first);

    Image texture_;
    std::vector<glm::uvec4> places_;
    std::map<int, std::vector<Skin>> skins_; ///< By character, for each mesh.
    std::vector<const Skin*> due_;
};

} // namespace rigkiln::gpu
