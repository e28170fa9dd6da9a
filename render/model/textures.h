#pragma once

#include "render/device/device.h"

namespace rigkiln::gpu {

/// A rig's textures on the device.
class MaterialTextures {
public:
    MaterialTextures(Device& device, const Frame& frame);

    /// Binds the rig's texture `index`, or plain white where there is none.
    [[nodiscard]] Binding binding(int slot, int index, Binding::StageFlags stages) const;

private:
    struct Sampled {
        Image image;
        QRhiSampler* sampler = nullptr;
    };
    std::vector<Sampled> textures_; ///< White, then the rig's textures; an undecodable one has no image.
};

} // namespace rigkiln::gpu
