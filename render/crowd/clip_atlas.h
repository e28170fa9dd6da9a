#pragma once

#include "render/device.h"

namespace rigkiln::gpu {

/// What a dot's vertices have in place of a texel.
inline constexpr std::uint32_t noTexel = 0xffffff;

/// For each vertex of one of a cast's meshes, its texel counted through a baked frame.
[[nodiscard]] std::vector<std::uint32_t> texelsOf(const Cast& cast, int mesh);

/// Set in a stride between frames that hold bones.
inline constexpr std::uint32_t bonesBit = 1U << 31;

/// Texels from one frame to the next in the atlas.
[[nodiscard]] std::uint32_t atlasStride(const VatShape& shape);

/// The played clips of all characters, end to end in one texture of position deltas and one of normal deltas.
/// A frame of bones has one more texel before them, which says where the character's bones and weights for each vertex
/// start, in the first texture and the second.
class ClipAtlas {
public:
    ClipAtlas(Device& device, const Cast& cast);

    [[nodiscard]] std::uint32_t firstTexel(std::size_t character, std::size_t clip) const {
        return firsts_[character][clip];
    }
    [[nodiscard]] QRhiTexture* texture(int stream) const { return images_[stream].get(); }

private:
    std::vector<std::vector<std::uint32_t>> firsts_;
    std::array<Image, 2> images_;
};

} // namespace rigkiln::gpu
