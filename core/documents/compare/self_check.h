#pragma once

#include "core/playback/frame/renderer.h"

namespace rigkiln {

/// Compares a few small frames of the samples with the CPU's: skinning, skin, cloth, and a crowd through both of a
/// device's rasterisers. The error names the first that differs, as Error::Kind::Different, or that cannot be drawn.
[[nodiscard]] Result<> checkAgainstCpu(Renderer& device);

} // namespace rigkiln
