#include "ui/viewport/surface_window.h"

#include <QPlatformSurfaceEvent>

namespace rigkiln {

SurfaceWindow::SurfaceWindow(Backend backend, DeviceOptions options)
    : factory_(prepareBackend(backend, options, this)) {
    setFlags(flags() | Qt::WindowTransparentForInput | Qt::WindowDoesNotAcceptFocus);
}

SurfaceWindow::~SurfaceWindow() {
    destroy(); // The surface must go while `event` is still this class's, and before the driver does.
}

bool SurfaceWindow::event(QEvent* event) {
    if (thread_ && (event->type() == QEvent::Expose || event->type() == QEvent::Resize)) {
        thread_->setWindow(isExposed() ? WindowTarget::of(*this) : WindowTarget());
    } else if (thread_ && event->type() == QEvent::PlatformSurface &&
               static_cast<QPlatformSurfaceEvent*>(event)->surfaceEventType() ==
                   QPlatformSurfaceEvent::SurfaceAboutToBeDestroyed) {
        thread_->releaseWindow();
    }
    return QWindow::event(event);
}

} // namespace rigkiln
