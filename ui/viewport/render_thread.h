#pragma once

#include "ui/viewport/view_renderer.h"

#include <QThread>

#include <condition_variable>
#include <mutex>

namespace rigkiln {

/// Runs one backend's ViewRenderer on its own thread. Of the frames asked for, only the newest waits.
class RenderThread : public QThread {
    Q_OBJECT
public:
    RenderThread(RendererFactory factory, std::optional<Presenter::Pacing> pacing, QObject* parent);
    /// Waits for the frame in hand.
    ~RenderThread() override;

    // These never wait.
    void request(Frame frame);
    void setOverlays(OverlaySettings settings);
    /// Gives the window to present in, or none while it is hidden.
    void setWindow(WindowTarget target);
    /// Ends after the frame in hand.
    void stop();
    /// Whether every frame asked for has been handed over, and in full.
    [[nodiscard]] bool isIdle() const;

    // These wait for the frame in hand.
    /// Call it before the window's surface goes.
    void releaseWindow();
    [[nodiscard]] QImage readPicture();
    /// What the window shows, overlays included. It is null if there is no window.
    [[nodiscard]] QImage readWindow();

Q_SIGNALS:
    /// The device is open, and its pictures go to a window if `presents`. That may later turn false.
    void modeChanged(bool presents);
    void drawn(const rigkiln::DrawnFrame& frame);
    /// The backend could not be opened or was lost, and the thread has ended.
    void unavailable(const QString& reason);

protected:
    void run() override;

private:
    using Call = std::function<void(ViewRenderer&)>;

    /// What to do next.
    struct Work {
        std::optional<Frame> frame;
        bool mayBeCoarse = false;
        Call call;
        WindowTarget target;
        OverlaySettings overlays;
    };

    /// Waits for work. With none, a coarse or partly loaded frame is drawn again. It returns nothing once stopped.
    [[nodiscard]] std::optional<Work> nextWork(const DrawnFrame& last);
    void serve(ViewRenderer& renderer);
    /// Runs `call` on the thread and waits for it, or for the thread to end.
    void runThere(Call call);

    RendererFactory factory_;
    std::optional<Presenter::Pacing> pacing_;
    mutable std::mutex mutex_;
    std::condition_variable wake_;
    std::optional<Frame> waiting_;
    Call call_; ///< It is cleared once it has been run.
    WindowTarget target_;
    OverlaySettings overlays_;
    bool needsPresenting_ = false;
    bool working_ = false;
    bool stopping_ = false;
    bool ended_ = false;
};

} // namespace rigkiln
