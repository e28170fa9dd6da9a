#pragma once

#include "ui/viewport/render_thread.h"

#include <QPointer>
#include <QWindow>

namespace rigkiln {

/// The native window that a view's thread presents in. It takes no input, which goes to the widget under it.
class SurfaceWindow final : public QWindow {
public:
    SurfaceWindow(Backend backend, DeviceOptions options);
    ~SurfaceWindow() override;

    /// Makes the renderers that can draw into this window.
    [[nodiscard]] const RendererFactory& factory() const { return factory_; }
    /// From now on, tells `thread` when the window is shown, hidden or about to go.
    void serve(RenderThread& thread) { thread_ = &thread; }

protected:
    bool event(QEvent* event) override;

private:
    RendererFactory factory_;
    QPointer<RenderThread> thread_;
};

} // namespace rigkiln
