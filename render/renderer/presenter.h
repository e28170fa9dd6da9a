#pragma once

#include "render/renderer/device_renderer.h"

#include <QColor>

class QWindow;
struct QRhiSwapChainProxyData;

namespace rigkiln {

/// A window, with what only the main thread may ask of it.
struct WindowTarget {
    QWindow* window = nullptr;
    std::shared_ptr<const QRhiSwapChainProxyData> proxy;

    /// Call it on the main thread, for a window that prepareBackend set up and that has been shown.
    [[nodiscard]] static WindowTarget of(QWindow& window);
};

/// A part of the overlay that has changed, as RGBA8888_Premultiplied.
struct OverlayPatch {
    QPoint place;
    QImage pixels;
};

/// What a window shows. Lengths are in device pixels.
struct Presentation {
    QRectF place; ///< Where the renderer's last picture goes. If it is empty, there is only the backdrop.
    QColor backdrop;
    std::array<QColor, 2> squares; ///< The chequerboard that shows through a transparent picture.
    int squareSide = 1;
    std::vector<OverlayPatch> patches;
};

/// What showing a frame cost.
struct PresentCost {
    double composeSeconds = 0; ///< The time to paint and upload the overlay, and to run the pass.
    double swapSeconds = 0;    ///< The time that the window system took to give an image, and to take it back.
    std::size_t overlayBytes = 0;
};

/// Shows a renderer's pictures in a window through a swap chain, in one pass and with no read-back. It keeps an overlay
/// of the window's size. Use it on the renderer's thread, and destroy it before the renderer and the window's surface.
class Presenter {
public:
    enum class Pacing {
        Screen,   ///< It keeps to the screen's rate.
        Measured, ///< It runs as fast as it can, and waits for the pass, so that the swap's cost excludes it.
    };

    /// Holds on to the renderer.
    Presenter(DeviceRenderer& renderer, WindowTarget target, Pacing pacing);
    ~Presenter();

    /// Follows the window's size, which it returns. After a change of size, all of the overlay must be given anew.
    [[nodiscard]] Result<QSize> fit();
    /// Call it after `fit` has given a size that is not empty. It returns nothing if the window has changed since, and
    /// the patches may then be lost. If there is a `copy`, what the window shows is read back into it.
    [[nodiscard]] Result<std::optional<PresentCost>> present(const Presentation& presentation, QImage* copy = nullptr);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace rigkiln
