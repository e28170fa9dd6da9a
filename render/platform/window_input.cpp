#include "render/platform/window_input.h"

#include <QWindow>

#ifdef Q_OS_WIN
#include <windows.h>
#endif

namespace rigkiln {

void passInputThrough(QWindow& window) {
#ifdef Q_OS_WIN
    // With Qt's flag, the parent would paint over it. The input of a disabled child goes to its parent too.
    if (window.handle() != nullptr) {
        EnableWindow(reinterpret_cast<HWND>(window.winId()), FALSE);
    }
#else
    if (!window.flags().testFlag(Qt::WindowTransparentForInput)) {
        window.setFlag(Qt::WindowTransparentForInput);
    }
#endif
}

} // namespace rigkiln
