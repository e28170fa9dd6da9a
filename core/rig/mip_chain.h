#pragma once

#include "core/base/result.h"
#include "core/rig/material.h"

#include <QImage>

#include <vector>

namespace rigkiln {

/// A texture's pixels as RGBA8888, from full size down to one texel, each level half the last, rounded down.
using MipChain = std::vector<QImage>;

/// Decodes `texture` and box-filters its levels, in linear light where it is sRGB. The GPU and the CPU reference
/// sample these same levels, since drivers do not agree on how to make them.
[[nodiscard]] Result<MipChain> makeMipChain(const Texture& texture);

/// The image in `texture.encoded`.
[[nodiscard]] Result<QImage> decodeImage(const Texture& texture);

[[nodiscard]] QByteArray encodePng(const QImage& image);

} // namespace rigkiln
