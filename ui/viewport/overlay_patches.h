#pragma once

#include "render/renderer/presenter.h"

class QPainter;

namespace rigkiln {

/// One thing that is painted over a picture.
struct OverlayLayer {
    QRect bounds;       ///< All that it paints is within these logical pixels.
    QByteArray content; ///< While this and the bounds stay the same, so does what it paints.
    std::function<void(QPainter&)> paint;
};

void paintLayers(QPainter& painter, std::span<const OverlayLayer> layers);

/// Keeps an overlay on a device up to date, by painting only where a layer has changed.
class OverlayPatcher {
public:
    /// The patches that turn the last call's layers into these, in an overlay of `size` device pixels. At first, and
    /// after a change of size, one patch covers it all.
    [[nodiscard]] std::vector<OverlayPatch> update(std::span<const OverlayLayer> layers, QSize size, double pixelRatio);

private:
    std::vector<std::pair<QRect, QByteArray>> painted_; ///< Each layer's bounds and content.
    QSize size_;
    double pixelRatio_ = 0;
};

} // namespace rigkiln
