#include "ui/viewport/overlay_patches.h"

#include <QPainter>

namespace rigkiln {
namespace {

QRect inDevicePixels(const QRect& bounds, double pixelRatio) {
    return bounds.isEmpty() ? QRect()
                            : QTransform::fromScale(pixelRatio, pixelRatio).mapRect(QRectF(bounds)).toAlignedRect();
}

/// Adds `area` to areas that do not overlap, and joins it with any that it meets.
void addArea(std::vector<QRect>& areas, QRect area) {
    const auto meets = [&area](const QRect& other) { return other.intersects(area); };
    for (auto met = std::ranges::find_if(areas, meets); met != areas.end(); met = std::ranges::find_if(areas, meets)) {
        area |= *met;
        areas.erase(met);
    }
    if (!area.isEmpty()) {
        areas.push_back(area);
    }
}

OverlayPatch paintPatch(std::span<const OverlayLayer> layers, const QRect& area, double pixelRatio) {
    OverlayPatch patch{area.topLeft(), QImage(area.size(), QImage::Format_ARGB32_Premultiplied)};
    patch.pixels.fill(Qt::transparent);
    patch.pixels.setDevicePixelRatio(pixelRatio);
    QPainter painter(&patch.pixels);
    painter.translate(-QPointF(area.topLeft()) / pixelRatio);
    for (const OverlayLayer& layer : layers) {
        if (inDevicePixels(layer.bounds, pixelRatio).intersects(area)) {
            paintLayers(painter, {&layer, 1});
        }
    }
    painter.end();
    patch.pixels.setDevicePixelRatio(1); // Otherwise the upload would take the patch's size for logical pixels.
    patch.pixels.convertTo(QImage::Format_RGBA8888_Premultiplied);
    return patch;
}

} // namespace

void paintLayers(QPainter& painter, std::span<const OverlayLayer> layers) {
    for (const OverlayLayer& layer : layers) {
        if (!layer.bounds.isEmpty()) {
            painter.save();
            layer.paint(painter);
            painter.restore();
        }
    }
}

std::vector<OverlayPatch> OverlayPatcher::update(std::span<const OverlayLayer> layers, QSize size, double pixelRatio) {
    const QRect whole({0, 0}, size);
    std::vector<QRect> areas;
    if (size != size_ || pixelRatio != pixelRatio_ || layers.size() != painted_.size()) {
        addArea(areas, whole);
    }
    size_ = size;
    pixelRatio_ = pixelRatio;
    painted_.resize(layers.size());
    for (auto [layer, painted] : std::views::zip(layers, painted_)) {
        if (painted.first != layer.bounds || painted.second != layer.content) {
            addArea(areas, inDevicePixels(painted.first, pixelRatio) & whole);
            addArea(areas, inDevicePixels(layer.bounds, pixelRatio) & whole);
            painted = {layer.bounds, layer.content};
        }
    }
    std::vector<OverlayPatch> patches(areas.size());
    std::ranges::transform(areas, patches.begin(),
                           [&](const QRect& area) { return paintPatch(layers, area, pixelRatio); });
    return patches;
}

} // namespace rigkiln
