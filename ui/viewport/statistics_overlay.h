#pragma once

#include "core/playback/frame/renderer.h"

class QPainter;

namespace rigkiln {

/// Paints a table at the bottom left of `area`: what a frame of `seconds` cost, and how any crowd in it was drawn.
void paintStatistics(QPainter& painter, const QRect& area, const RenderStatus& status, double seconds);

} // namespace rigkiln
