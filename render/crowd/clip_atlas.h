#pragma once

#include "render/device/device.h"

namespace rigkiln::gpu {

/// Shaders are given the stride with the encoding's number in the bits from this one up.
inline constexpr int encodingShift = 29;

/// Returns the number of texels from one frame to the next in the atlas.
[[nodiscard]] std::uint32_t atlasStride(const Vat& vat);

/// The played clips of all characters, end to end in one texture of position deltas and one of normal deltas.
/// If a bake has weights, each frame has one more texel first, which says where the character's bones and weights for
/// each vertex start, in the first texture and the second.
class ClipAtlas {
public:
    ClipAtlas(Device& device, const CrowdAssets& crowdAssets);

    [[nodiscard]] std::uint32_t firstTexel(std::size_t character, std::size_t clip) const {
        return firsts_[character][clip];
    }
    [[nodiscard]] QRhiTexture* texture(int stream) const { return images_[stream].get(); }

private:
    std::vector<std::vector<std::uint32_t>> firsts_;
    std::array<Image, 2> images_;
};

} // namespace rigkiln::gpu
