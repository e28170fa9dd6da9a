#pragma once

#include "ui/viewport/drawn_frame.h"
#include "ui/viewport/overlay_patches.h"

class QFont;

namespace rigkiln {

/// A table at the bottom left of `area`: what a frame cost, and how any crowd in it was drawn.
[[nodiscard]] OverlayLayer statisticsLayer(const DrawnFrame& drawn, const QFont& font, const QRect& area);

} // namespace rigkiln
