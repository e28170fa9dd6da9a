#include "render/platform/headless.h"

#include <QOpenGLContext>

#ifdef Q_OS_LINUX
#define EGL_NO_X11
#include <EGL/egl.h>
#endif

namespace rigkiln {

#ifdef Q_OS_LINUX

Result<> chooseHeadlessPlatform(Backend backend) {
    // Both plugins are made for kiosks, and would otherwise take over the keyboard, the console and the signals.
    for (const char* flag :
         {"QT_QPA_EGLFS_DISABLE_INPUT", "QT_QPA_EGLFS_HIDECURSOR", "QT_QPA_NO_SIGNAL_HANDLER",
          "QT_QPA_ENABLE_TERMINAL_KEYBOARD", "QT_QPA_PRESERVE_CONSOLE_STATE", "QT_QPA_DISABLE_INPUT"}) {
        qputenv(flag, "1");
    }
    qunsetenv("QT_QPA_PLATFORMTHEME");
    if (backend != Backend::OpenGL) {
        qputenv("QT_QPA_PLATFORM", backend == Backend::Vulkan ? "vkkhrdisplay;offscreen" : "offscreen");
        return {};
    }
    qputenv("QT_QPA_PLATFORM", "eglfs;offscreen");
    qputenv("EGL_PLATFORM", "surfaceless");
    qputenv("QT_QPA_EGLFS_INTEGRATION", "none");
    qputenv("QT_QPA_EGLFS_FB", "/dev/null");
    // The plugin aborts where this fails.
    if (eglInitialize(eglGetDisplay(EGL_DEFAULT_DISPLAY), nullptr, nullptr) == EGL_FALSE) {
        return unavailable("no OpenGL driver with EGL was found; install your graphics card's, or Mesa's");
    }
    return {};
}

Result<std::shared_ptr<QOpenGLContext>> makeHeadlessContext() {
    constexpr std::array<EGLint, 5> wanted{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                                           EGL_NONE};
    EGLDisplay display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
    EGLConfig config = nullptr;
    EGLint found = 0;
    eglBindAPI(EGL_OPENGL_API);
    eglChooseConfig(display, wanted.data(), &config, 1, &found);
    EGLContext native = EGL_NO_CONTEXT;
    for (const EGLint minor : {3, 1}) { // Try the version with compute, then the one without.
        const std::array<EGLint, 7> version{EGL_CONTEXT_MAJOR_VERSION,
                                            4,
                                            EGL_CONTEXT_MINOR_VERSION,
                                            minor,
                                            EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                            EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                            EGL_NONE};
        if (found > 0 && native == EGL_NO_CONTEXT) {
            native = eglCreateContext(display, config, EGL_NO_CONTEXT, version.data());
        }
    }
    QOpenGLContext* context =
        native == EGL_NO_CONTEXT ? nullptr : QNativeInterface::QEGLContext::fromNative(native, display);
    if (context == nullptr) {
        return unavailable("the driver offers no OpenGL 4.1 without a display; update it");
    }
    return std::shared_ptr<QOpenGLContext>(context, [display, native](QOpenGLContext* done) {
        delete done;
        eglDestroyContext(display, native);
    });
}

bool hasDisplay() {
    return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                               [](const char* name) { return !qEnvironmentVariableIsEmpty(name); });
}

#else

Result<> chooseHeadlessPlatform(Backend /*backend*/) {
    return {};
}

Result<std::shared_ptr<QOpenGLContext>> makeHeadlessContext() {
    return unavailable("OpenGL with no display needs Linux");
}

bool hasDisplay() {
    return true;
}

#endif

} // namespace rigkiln
