#pragma once

#include "ui/viewport/cloth_overlay.h"
#include "ui/viewport/drawn_frame.h"
#include "ui/viewport/overlay_patches.h"
#include "ui/viewport/rig_overlay.h"

#include <QFont>

namespace rigkiln {

/// All that a view's overlays depend on beside the frame. It is a value, so that any thread can paint them.
struct OverlaySettings {
    QSize size; ///< The view's size, in logical pixels.
    double pixelRatio = 1;
    QFont font;
    QString title;
    ClothTools cloth;
    RigTools rig;
    int ring = -1; ///< The ring under the mouse or being dragged, or -1.
    QPointF cursor;
    bool statistics = false;
    bool isStale = false; ///< Whether a newer picture has been on its way for a while.
};

/// The layers over a frame, lowest first. There are always as many, and those that paint nothing have no bounds.
[[nodiscard]] std::vector<OverlayLayer> overlaysOf(const DrawnFrame& drawn, const OverlaySettings& settings);

} // namespace rigkiln
