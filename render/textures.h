#pragma once

#include "render/device.h"

namespace rigkiln::gpu {

/// A rig's textures on the device.
class MaterialTextures {
public:
    MaterialTextures(Device& device, const Frame& frame);

    /// Binds the rig's texture `index`, or plain white where there is none.
    [[nodiscard]] Binding binding(int slot, int index) const;

private:
    struct Sampled {
        Image image;
        QRhiSampler* sampler = nullptr;
    };
    std::vector<Sampled> textures_; ///< White, then the rig's; no image for one that could not be decoded.
};

/// One baked clip on the device: position and normal deltas, as arrays with as many frames a layer as fit.
class VatTextures {
public:
    /// Without a crowd, a single texel, so that every draw can share one layout.
    VatTextures(Device& device, const std::optional<CrowdFrame>& crowd);

    [[nodiscard]] bool holds(const std::optional<CrowdFrame>& crowd) const {
        return crowd ? crowd->vat == vat_ && crowd->clip == clip_ : !vat_;
    }
    [[nodiscard]] int framesPerLayer() const { return framesPerLayer_; }
    /// The bindings that shaders/vat.glsl declares.
    [[nodiscard]] std::array<Binding, 2> bindings(Binding::StageFlags stages) const;

private:
    std::shared_ptr<const Vat> vat_;
    int clip_ = 0;
    int framesPerLayer_ = 1;
    std::array<Image, 2> images_;
    QRhiSampler* sampler_;
};

} // namespace rigkiln::gpu
