#pragma once

#include "core/assets/rig/finding.h"
#include "core/assets/rig/material.h"
#include "core/base/result.h"

#include <QImage>

#include <span>
#include <vector>

namespace rigkiln {

/// A texture's pixels as RGBA8888, from full size down to one texel, each level half the last, rounded down.
using MipChain = std::vector<QImage>;

/// Decodes `texture` and box-filters its levels, in linear light where it is sRGB. The GPU and the CPU reference
/// sample these same levels, since drivers do not agree on how to make them.
[[nodiscard]] Result<MipChain> makeMipChain(const Texture& texture, int skippedLevels = 0);

/// The most texels that a rig's textures have in all when it is drawn: those of four textures of 4096 x 4096.
inline constexpr std::int64_t maxDrawnTexels = std::int64_t{1} << 26;

/// Makes the levels of all textures, leaving out the finest of the largest until they fit `maxTexels`. A texture that
/// cannot be decoded gets no levels. `findings` is told of both.
[[nodiscard]] std::vector<MipChain> makeMipChains(std::span<const Texture> textures, std::vector<Finding>& findings,
                                                  std::int64_t maxTexels = maxDrawnTexels);

/// Adds a finding for each texture that cannot be decoded, and keeps no image.
void findBrokenTextures(std::span<const Texture> textures, std::vector<Finding>& findings);

/// The image in `texture.encoded`.
[[nodiscard]] Result<QImage> decodeImage(const Texture& texture);

[[nodiscard]] QByteArray encodePng(const QImage& image);

} // namespace rigkiln
