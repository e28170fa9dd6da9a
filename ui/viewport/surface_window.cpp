#include "ui/viewport/surface_window.h"

#include "render/platform/window_input.h"

#include <QCoreApplication>
#include <QPlatformSurfaceEvent>

namespace rigkiln {

SurfaceWindow::SurfaceWindow(Backend backend, DeviceOptions options)
    : factory_(prepareBackend(backend, options, this)) {
    setFlag(Qt::WindowDoesNotAcceptFocus);
    passInputThrough(*this);
}

SurfaceWindow::~SurfaceWindow() {
    destroy(); // The surface must go while `event` is still this class's, and before the driver does.
}

bool SurfaceWindow::event(QEvent* event) {
    if (thread_ && (event->type() == QEvent::Expose || event->type() == QEvent::Resize)) {
        passInputThrough(*this);
        thread_->setWindow(isExposed() ? WindowTarget::of(*this) : WindowTarget());
    } else if (thread_ && event->type() == QEvent::PlatformSurface &&
               static_cast<QPlatformSurfaceEvent*>(event)->surfaceEventType() ==
                   QPlatformSurfaceEvent::SurfaceAboutToBeDestroyed) {
        thread_->releaseWindow();
    } else if (event->type() == QEvent::Wheel && parent() != nullptr) { // On Windows, Qt sends this one here even so.
        const auto& wheel = *static_cast<QWheelEvent*>(event);
        QWheelEvent inParent(wheel.position() + position(), wheel.globalPosition(), wheel.pixelDelta(),
                             wheel.angleDelta(), wheel.buttons(), wheel.modifiers(), wheel.phase(), wheel.inverted());
        return QCoreApplication::sendEvent(parent(), &inParent);
    }
    return QWindow::event(event);
}

} // namespace rigkiln
