#pragma once

#include "render/device/device.h"

namespace rigkiln::gpu {

/// A sky's levels on the device.
class SkyTexture {
public:
    explicit SkyTexture(Device& device);

    /// Uploads `sky`, unless it is there already.
    void update(Device& device, const std::shared_ptr<const Sky>& sky);
    /// The binding that shaders/sky.glsl declares.
    [[nodiscard]] Binding binding() const {
        return Binding::sampledTexture(24, Binding::FragmentStage | Binding::ComputeStage, image_.get(), sampler_);
    }

private:
    std::shared_ptr<const Sky> sky_;
    Image image_;
    QRhiSampler* sampler_;
};

} // namespace rigkiln::gpu
