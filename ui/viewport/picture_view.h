#pragma once

#include "ui/viewport/render_thread.h"

#include <QPointer>
#include <QTimer>
#include <QWidget>

namespace rigkiln {

/// Shows the newest picture of one backend, with its overlays. A device presents them from its own thread, in a native
/// window that covers the widget. The CPU's pictures are painted, and so are a device's where it has no swap chain.
class PictureView : public QWidget {
    Q_OBJECT
public:
    PictureView();
    ~PictureView() override;

    /// Without `pacing`, or if RIGKILN_NO_SWAP_CHAIN is set, the pictures are read back and painted.
    void setBackend(Backend backend, DeviceOptions options,
                    std::optional<Presenter::Pacing> pacing = Presenter::Pacing::Screen);
    [[nodiscard]] Backend backend() const { return backend_; }
    /// The backend and its device; empty before it has opened.
    [[nodiscard]] QString drawnWith() const;
    /// Whether the pictures go to a swap chain.
    [[nodiscard]] bool presents() const { return surface_ && !surface_->isHidden(); }

    /// Asks for a frame and never waits: the picture appears when it is ready.
    void draw(Frame frame);
    /// Whether every frame asked for has been drawn in full.
    [[nodiscard]] bool isIdle() const { return thread_ && thread_->isIdle(); }
    /// Whether a newer picture than the one that is shown has been on its way for a while.
    [[nodiscard]] bool isStale() const { return overlays_.isStale; }
    [[nodiscard]] const DrawnFrame& shown() const { return shown_; }
    [[nodiscard]] const RenderStatus& status() const { return shown_.status; }
    [[nodiscard]] const Frame& frame() const { return shown_.frame; }
    /// The size of the view, in device pixels.
    [[nodiscard]] glm::ivec2 pixelSize() const;

    // These two read back from a device that presents, and so wait for it.
    /// The frame's picture, without overlays.
    [[nodiscard]] const QImage& picture();
    /// What the user sees.
    [[nodiscard]] QImage screenshot();

    void showStatistics(bool shown);

Q_SIGNALS:
    void frameShown();
    void staleChanged(bool stale);
    void resized();
    void backendUnavailable(const QString& reason);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

    [[nodiscard]] const OverlaySettings& overlays() const { return overlays_; }
    void changeOverlays(const std::function<void(OverlaySettings&)>& change);

private:
    void listenTo(RenderThread& thread);
    void take(const DrawnFrame& drawn);
    void setStale(bool stale);
    /// Shows the overlays anew, at the view's present size.
    void refresh();

    Backend backend_ = Backend::Cpu;
    QPointer<RenderThread> thread_;
    QPointer<QWidget> surface_; ///< The container of the thread's window, if it has one.
    DrawnFrame shown_;
    QImage readBack_; ///< The shown frame's picture, once it has been asked for.
    OverlaySettings overlays_;
    QTimer patience_; ///< Runs while a picture is awaited, until the one that is shown counts as stale.
};

} // namespace rigkiln
