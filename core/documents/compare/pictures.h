#pragma once

#include "core/documents/compare/verdict.h"

namespace rigkiln {

// Pictures of a stage that both sides captured, as RGBX8888. Particles and vertices are dots over the dimmed frame.

/// One side's values as colours, on the same scale for both sides.
[[nodiscard]] QImage stagePicture(const CapturePair& pair, FrameStage stage, Side side);

/// The dimmed frame, with items over the tolerance in red, ties in yellow, and smaller errors in blue.
[[nodiscard]] QImage differencePicture(const CapturePair& pair, const StageVerdict& verdict);

/// The FLIP error between two pictures, from black through purple and orange to white.
[[nodiscard]] QImage flipPicture(const QImage& reference, const QImage& subject);

/// The item that the reference's picture of a stage shows at each pixel, or -1.
[[nodiscard]] std::vector<int> itemsShown(const CapturePair& pair, FrameStage stage, Side side = Side::Reference);

} // namespace rigkiln
